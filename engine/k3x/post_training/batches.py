"""Batches of generated conversations. Other processes make them, so this module needs no torch."""

import json
import multiprocessing
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from k3x.chat.format import ChatTokenizer, Conversation, Encoded, encode
from k3x.post_training.data.dialogue import Dialogue, without_thinking
from k3x.post_training.data.lexicon import Lexicon
from k3x.post_training.recipe import ENGLISH_WEIGHT, ChatRecipe, english_rows
from k3x.vision.picture import MAX_TOKENS, MERGE, PATCH_VALUES, Picture, Pixels

ENGLISH = "english.json"  # the base's own samples
_LEXICON_TEXTS = 6000
_DROPS_THINKING = 0.15  # of conversations


class Batch(NamedTuple):
    ids: NDArray[np.int64]  # [rows, length + 1]
    weights: NDArray[np.float32]  # [rows, length]: of the loss on each next token
    patches: Pixels  # [pictures, tokens, 4, 588]
    grids: NDArray[np.int64]  # [pictures, 2]
    places: NDArray[np.int64]  # [pictures * tokens]: among all positions, or one past the last

    @classmethod
    def empty(cls, rows: int, length: int, pictures: int) -> "Batch":
        return cls(
            np.zeros((rows, length + 1), np.int64),
            np.zeros((rows, length), np.float32),
            np.zeros((pictures, MAX_TOKENS, MERGE**2, PATCH_VALUES), np.uint8),
            np.ones((pictures, 2), np.int64),
            np.full(pictures * MAX_TOKENS, rows * length, np.int64),
        )

    def put(self, row: int, ids: Sequence[int], weights: Sequence[float]) -> None:
        """Replace a row. `weights` has one for each id, and the first is never used."""
        length = self.weights.shape[1]
        self.ids[row], self.weights[row] = 0, 0
        self.ids[row, : len(ids)] = ids[: length + 1]
        self.weights[row, : len(ids) - 1] = weights[1 : length + 1]
        self.places[self.places // length == row] = self.weights.size


class Source:
    def __init__(self, folder: Path, definition: str, start_token: int, recipe: ChatRecipe) -> None:
        self.recipe, self.tokenizer = recipe, ChatTokenizer(definition, start_token)
        self.english: list[str] = json.loads((folder / ENGLISH).read_text(encoding="utf-8"))
        self.lexicon = Lexicon.of(self.tokenizer, self.english[:_LEXICON_TEXTS])

    def batch(self, seed: str, long: bool) -> Batch:
        """A conversation a row, and then the base's own text."""
        random, (rows, length) = Random(seed), self.recipe.shape(long)
        batch, slots = Batch.empty(rows, length, self.recipe.pictures), 0
        english_from = rows - english_rows(rows)
        for row in range(english_from):
            encoded = self._conversation(random, length, self.recipe.pictures - slots)
            batch.put(row, encoded.ids, encoded.mask)
            for start, seen in encoded.pictures:
                picture, count = cast(Picture, seen), max(0, min(seen.tokens, length - start))
                batch.patches[slots], batch.grids[slots] = picture.patches(MAX_TOKENS), picture.grid
                batch.places[slots * MAX_TOKENS :][:count] = row * length + start + np.arange(count)
                slots += 1
        for row in range(english_from, rows):
            ids: list[int] = []
            while len(ids) <= length:
                ids += self.tokenizer.encode(random.choice(self.english))
            start = self.tokenizer.start_token
            batch.put(row, ids, [ENGLISH_WEIGHT * (token != start) for token in ids])
        return batch

    def _conversation(self, random: Random, length: int, pictures: int) -> Encoded:
        dialogue = Dialogue.for_training(random, self.lexicon)
        whole = encode(dialogue.conversation(dialogue.messages), self.tokenizer, prefix=False)
        # Turns whose thinking was dropped are read, but not learned.
        dropped_until = random.uniform(0.1, 0.7) * length * (random.random() < _DROPS_THINKING)
        while len(whole.ids) <= length:
            dialogue.sees &= len(whole.pictures) < pictures
            dropped, messages = len(whole.ids) < dropped_until, dialogue.add().messages
            messages = without_thinking(messages) if dropped else messages
            turn = encode(Conversation(messages), self.tokenizer, prefix=False)
            start = turn.spans[0].end  # after the effort message, which `whole` has already
            whole.pictures += [(at - start + len(whole.ids), seen) for at, seen in turn.pictures]
            whole.ids += turn.ids[start:]
            whole.mask += [learned and not dropped for learned in turn.mask[start:]]
        return whole


source = lru_cache(1)(Source)  # one for each process


def _make(arguments: tuple[Path, str, int, ChatRecipe], seed: str, long: bool) -> Batch:
    return source(*arguments).batch(seed, long)


class Supply:
    """Keeps a GPU fed from `workers` processes. With none, each batch is made when it is needed."""

    def __init__(
        self, folder: Path, tokenizer: ChatTokenizer, recipe: ChatRecipe, workers: int
    ) -> None:
        self._arguments = folder, str(tokenizer.definition), tokenizer.start_token, recipe
        self._ahead, context = 2 * workers, multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(workers, context) if workers else None

    @property
    def lexicon(self) -> Lexicon:
        return source(*self._arguments).lexicon

    def batches(self, name: str, longs: Iterable[bool]) -> Iterator[Batch]:
        """A batch for each of `longs`, which has no end. The same name gives the same batches."""
        waiting: deque[Future[Batch]] = deque()
        for step, long in enumerate(longs):
            order = self._arguments, f"{self._arguments[-1].seed} {name} {step}", long
            if self._pool is None:
                yield _make(*order)
                continue
            waiting.append(self._pool.submit(_make, *order))
            if len(waiting) > self._ahead:
                yield waiting.popleft().result()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
