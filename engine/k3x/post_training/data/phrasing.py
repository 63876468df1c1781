"""Wordings, and the ways in which people's typing departs from them.

A file in wordings/ has a `[section]` for each kind of request and a wording a line. `(a|b)` is a
choice, `{name}` a blank, and `<` and `>` stand for round brackets.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from string import ascii_lowercase

HELD_OUT_EVERY = 8  # lines; a shorter section is all used in training
_CHOICE = re.compile(r"\(([^()]*)\)")
_BLANK = re.compile(r"\{([\w ]+)\}")
_WORD = re.compile(r"(?<![{\w'])[A-Za-z']+(?![\w ]*\})")
_INNER_WORD = re.compile(rf"(?<!\}} ){_WORD.pattern}(?![\w']| \{{)")  # not beside a blank
_ORDER = re.compile(
    r"(add|calc|comp|tell|give|find|work|solve|look|write|make|sum |search|get|rem|use|mult|div)"
)
_REQUESTS = (
    "(can you|could you|would you|will you|can u|could you please|I want you to|just|try to)"
)
_FILLERS = ("just", "exactly", "really", "again", "actually", "quickly", "maybe", "like", "kindly")
_DISPENSABLE = {"the", "a", "is", "me", "of", "you", "do", "to", "that"}


@cache
def sections() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in sorted((Path(__file__).parent / "wordings").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                section = found.setdefault(line.strip("[]"), [])
            elif not line.startswith("#"):
                section.append(line)
    return found


@cache
def wordings(section: str, held_out: bool) -> list[str]:
    lines = sections()[section]
    kept = [line for n, line in enumerate(lines, 1) if (n % HELD_OUT_EVERY == 0) == held_out]
    return kept or lines


def fill(template: str, **blanks: object) -> str:
    """A blank may be a function, which is called anew for each place that it fills."""

    def value(found: re.Match[str]) -> str:
        blank = blanks[found[1].replace(" ", "_")]
        return str(blank() if callable(blank) else blank)

    return _BLANK.sub(value, template)


@dataclass(frozen=True)
class Typist:
    random: Random
    held_out: bool = False
    strays: Sequence[str] = ()  # words that mean nothing here, as a stranger's often will

    def wording(self, section: str) -> str:
        """One of the section's wordings with its choices made, and its blanks still empty."""
        return self.choose(self.random.choice(wordings(section, self.held_out)))

    def choose(self, line: str) -> str:
        count = 1
        while count:
            line, count = _CHOICE.subn(lambda found: self.random.choice(found[1].split("|")), line)
        return line.replace("<", "(").replace(">", ")").replace("\\n", "\n")

    def say(self, section: str, /, **blanks: object) -> str:
        return fill(self.roughen(self.wording(section)), **blanks)

    def roughen(self, text: str, filler: bool = True) -> str:
        """Politeness, filler, slips, case and punctuation. Blanks are left whole."""
        chance = self.random.random
        if filler and _ORDER.match(text) and chance() < 0.25:
            text = f"{self.choose(_REQUESTS)} {text.removesuffix('.')}?"
        if chance() < 0.4 and text[-1:] in (".", "?"):
            text = text[:-1] + self.random.choice(["", "", "", "", "", "", "??", "!", " ?", "..."])
        if filler and chance() < 0.15:
            text = f"{self.wording('opening')} {text}"
        if filler and chance() < (0.12 if self.held_out else 0.18):
            if text[-1] in ".?" and chance() < 0.6:
                text = text[:-1] + self.random.choice(["", ","])
            text = f"{text} {self.wording('closing')}"
        if filler and self.strays and chance() < 0.2:
            text = _WORD.sub(lambda word: self._strays(0.2, 2) + word[0], text)
            # Beside a blank, nobody could tell them from what fills it.
            before = self._strays(0.3 * (not text.startswith("{")), 5)
            after = self._strays(0.2 * (not text.endswith("}")), 4)
            text = f"{before}{text} {after}".rstrip()
        if filler and self.strays and chance() < 0.12:
            text = _INNER_WORD.sub(lambda word: self._strays(0.3, 1).strip() or word[0], text)
        if chance() < 0.25:
            text = _WORD.sub(lambda word: self._slip(word[0]), text).replace("  ", " ").strip()
        return self._cased(text) + (self.random.choice(" \n") if chance() < 0.03 else "")

    def _strays(self, probability: float, most: int) -> str:
        count = self.random.randint(1, most) * (self.random.random() < probability)
        return "".join(f"{word} " for word in self.random.choices(self.strays, k=count))

    def _slip(self, word: str) -> str:
        random = self.random
        if random.random() > 0.2:
            return word
        if word in _DISPENSABLE and random.random() < 0.5:
            return ""
        if "'" in word:
            return word.replace("'", random.choice(["", "’"]))
        if len(word) < 3 or random.random() < 0.2:
            return f"{random.choice(_FILLERS)} {word}"
        at = random.randrange(1, len(word) - 1)
        before, letter, after = word[:at], word[at], word[at + 1 :]
        swapped, struck = after[0] + letter + after[1:], random.choice(ascii_lowercase) + after
        return before + random.choice([after, 2 * letter + after, swapped, struck])

    def _cased(self, text: str) -> str:
        manner = self.random.random()
        if manner < 0.03:
            return _WORD.sub(lambda word: word[0].upper(), text)
        if manner < 0.4:
            return text.lower()
        return re.sub(r"(^|[.?!] |\n)[a-z]", lambda found: found[0].upper(), text)
