"""A picture's place among token ids."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby
from typing import Any, Self

from k3x.vision.picture import Picture


class PictureToken(int):
    """The placeholder's id, which remembers which vector of which picture it stands for.

    So ids can be sliced, joined and used as keys with no thought for pictures: the tokens of two
    different pictures are never equal.
    """

    picture: Picture
    index: int

    def __new__(cls, placeholder: int, picture: Picture, index: int) -> Self:
        token = super().__new__(cls, placeholder)
        token.picture, token.index = picture, index
        return token

    def __reduce__(self) -> tuple[Any, ...]:
        return PictureToken, (int(self), self.picture, self.index)

    def __eq__(self, other: object) -> bool:
        return self.key == other.key if isinstance(other, PictureToken) else int(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = int.__hash__

    @property
    def key(self) -> int:
        """32 bits from the picture's digest, above any real id."""
        mixed = sha256(f"{self.picture.digest}{self.index}".encode()).digest()
        return 1 << 31 | int.from_bytes(mixed[:4])

    @property
    def label(self) -> str:
        return "▦{},{}".format(*divmod(self.index, self.picture.grid[1]))


@dataclass(frozen=True)
class PlacedPicture:
    """The positions from `start` up to `end` are the picture's tokens, row by row."""

    start: int
    end: int
    picture: Picture

    @property
    def grid(self) -> tuple[int, int]:
        return self.picture.grid


def cache_keys(ids: Sequence[int]) -> list[int]:
    return [token.key if isinstance(token, PictureToken) else token for token in ids]


def pictures_in(ids: Sequence[int]) -> list[PlacedPicture]:
    """Where the ids stop inside a picture, its `end` is theirs."""
    found = [(at, token) for at, token in enumerate(ids) if isinstance(token, PictureToken)]
    runs = (list(run) for _, run in groupby(found, lambda pair: pair[0] - pair[1].index))
    return [PlacedPicture(run[0][0], run[-1][0] + 1, run[0][1].picture) for run in runs]
