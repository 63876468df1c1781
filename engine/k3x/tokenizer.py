"""Text to token ids and back, and labels that show what each token holds."""

import codecs
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import tokenizers

from k3x.config import Config
from k3x.errors import InputError
from k3x.vision.tokens import PictureToken

_WHITESPACE = {" ": "·", "\n": "↵", "\t": "⇥", "\r": "␍"}


class Tokenizer:
    """A byte-level BPE. Without one (`definition` is None) prompts are ids, labelled by number."""

    def __init__(self, definition: str | None, start_token: int) -> None:
        self.definition = definition
        self.start_token = start_token
        self._bpe = None if definition is None else _read_bpe(definition)

    @classmethod
    def from_folder(cls, folder: Path, start_token: int) -> "Tokenizer":
        path = folder / "tokenizer.json"
        text = path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else None
        return cls(text, start_token)

    @classmethod
    def for_model(cls, folder: Path, config: Config) -> "Tokenizer":
        """The folder's, which must have no token that the model lacks."""
        tokenizer = cls.from_folder(folder, config.start_token)
        if tokenizer.size > config.vocab_size:
            raise InputError(
                f"{folder / 'tokenizer.json'} has {tokenizer.size:,} tokens, "
                f"but the model has only {config.vocab_size:,}."
            )
        return tokenizer

    @cached_property
    def size(self) -> int:
        return max(self._bpe.get_vocab().values(), default=-1) + 1 if self._bpe else 0

    @cached_property
    def longest_token(self) -> int:
        """In bytes, and so at least in characters."""
        return max(map(len, self._vocabulary), default=1)

    def encode(self, text: str) -> list[int]:
        """The text's ids, start token first."""
        if self._bpe is None:
            raise InputError("This checkpoint has no tokenizer.json: give a list of token ids.")
        if not isinstance(text, str):
            raise InputError(f"Expected text, not {type(text).__name__}.")
        try:
            text.encode("utf-8")
        except UnicodeEncodeError as error:
            raise InputError(
                f"The text is not valid Unicode: character {error.start:,} is half of a pair."
            ) from None
        return [self.start_token, *self._bpe.encode(text, add_special_tokens=False).ids]

    def decode(self, ids: Sequence[int]) -> str:
        """The text, without special tokens."""
        if self._bpe is None:
            return " ".join(map(str, ids))
        return b"".join(map(self._bytes, ids)).decode("utf-8", errors="replace")

    def labels(self, ids: Sequence[int]) -> list[str]:
        """One label a token. Whitespace is visible; `你⟨1/2⟩` is the first of two parts of 你."""
        pieces = [self._bytes(token) for token in ids]
        owners = [position for position, piece in enumerate(pieces) for _ in piece]
        labels = [
            "" if piece else self._name(token) for token, piece in zip(ids, pieces, strict=True)
        ]
        offset = 0
        # surrogateescape turns each byte that is part of no character into a character of its own.
        for character in codecs.decode(b"".join(pieces), "utf-8", "surrogateescape"):
            length = len(character.encode("utf-8", "surrogateescape"))
            sharing = sorted(set(owners[offset : offset + length]))
            for part, position in enumerate(sharing, 1):
                split = f"⟨{part}/{len(sharing)}⟩" if len(sharing) > 1 else ""
                labels[position] += _visible(character) + split
            offset += length
        return labels

    def label(self, token: int) -> str:
        """One token's label on its own, as for a candidate next token."""
        return self.labels([token])[0]

    def _name(self, token: int) -> str:
        if isinstance(token, PictureToken):
            return token.label
        return self._specials.get(token, str(token))

    def _bytes(self, token: int) -> bytes:
        return self._vocabulary[token] if 0 <= token < len(self._vocabulary) else b""

    @cached_property
    def _specials(self) -> dict[int, str]:
        added = self._bpe.get_added_tokens_decoder() if self._bpe else {}
        return {token: entry.content for token, entry in added.items() if entry.special}

    @cached_property
    def _vocabulary(self) -> list[bytes]:
        """Each token's bytes; special tokens have none."""
        if self._bpe is None:
            return []
        # Byte-level BPE spells a printable byte as itself, and the others as U+0100 onwards.
        printable = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
        others = [byte for byte in range(256) if byte not in printable]
        table = {chr(byte): bytes([byte]) for byte in printable}
        table |= {chr(0x100 + rank): bytes([byte]) for rank, byte in enumerate(others)}
        vocabulary = [b""] * self.size
        for spelling, token in self._bpe.get_vocab().items():
            if token not in self._specials:
                vocabulary[token] = b"".join(table.get(c) or c.encode() for c in spelling)
        return vocabulary


def _read_bpe(definition: str) -> tokenizers.Tokenizer:
    try:
        bpe = tokenizers.Tokenizer.from_str(definition)
    except Exception as error:  # the library raises nothing more specific
        raise InputError(f"tokenizer.json is damaged or cut off: {error}") from None
    if not isinstance(bpe.decoder, tokenizers.decoders.ByteLevel):
        raise InputError("tokenizer.json is not a byte-level BPE, the only kind supported.")
    bpe.encode_special_tokens = True  # text that spells a special token stays text
    bpe.no_truncation()
    bpe.no_padding()
    return bpe


def _visible(character: str) -> str:
    if character in _WHITESPACE:
        return _WHITESPACE[character]
    category = unicodedata.category(character)
    if category == "Cs":
        return f"⟨byte {ord(character) - 0xDC00:02X}⟩"
    if category in ("Cc", "Cf", "Zs", "Zl", "Zp") or "\ufe00" <= character <= "\ufe0f":
        return f"⟨U+{ord(character):04X}⟩"
    return character
