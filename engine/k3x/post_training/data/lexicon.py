"""Words to fill blanks with: so many that the model has to copy them, and cannot learn them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from k3x.tokenizer import Tokenizer


def listed(words: str) -> list[str]:
    return words.split()


NAMES = listed(
    "Alice Bob Sam Maria John Priya Wei Ahmed Emma Olivia Liam Noah Sofia Yuki Carlos Anna Tom Mia "
    "Alex David Sarah Chen Fatima Lucas Max Luna Bella Rex Ada Grace Ivan Omar Zoe Ben Lily Jack"
)
HEROES = listed(
    "dragon cat dog robot princess pirate rabbit fox bear wizard knight mouse astronaut unicorn "
    "dinosaur frog owl turtle penguin girl boy king queen elephant lion horse fish bird monkey "
    "alien ghost witch farmer"
)
THINGS = HEROES + listed("apple book coin marble cookie pencil pizza train tree star car")
COLOURS = listed("red blue green yellow purple orange pink black white teal brown grey violet")
_ONSETS = [*"bcdfghjklmnprstvwyz", "br", "ch", "sh", "th", "st", "kr", "", ""]
_VOWELS = [*"aaaeeeiiooouu", "ai", "ee", "ou", "ia", "y"]
_CODAS = [*"nrlsmtxk", "ng", "rd", "ll", *[""] * 12]
_MEANINGFUL = {"is", "plus", "times", "over", "not", "one", "two", "three", "four", "five", "ten"}
_COMMONEST = 400  # the first words of a vocabulary are such as "the" and "is"


@dataclass(frozen=True)
class Lexicon:
    words: Sequence[str]
    sentences: Sequence[str]  # anything at all, to stand for requests beyond the model

    @classmethod
    def of(cls, tokenizer: Tokenizer, texts: Sequence[str] = ()) -> "Lexicon":
        spelled = (tokenizer.decode([token]) for token in range(tokenizer.size))
        words = [word[1:] for word in spelled if re.fullmatch(r" [a-z]{3,}", word)]
        pattern = re.compile(r"(?:(?<=[.?!] )|^)[A-Z][^\n.?!=+]{12,160}[.?!]", re.MULTILINE)
        sentences = [found for text in texts for found in pattern.findall(text)]
        unrelated = [
            each for each in sentences if not re.search(r"(?i)\b(my|stor|tale|picture|shape)", each)
        ]
        return cls(words[_COMMONEST:] or words or THINGS, unrelated or ["It rained all day."])

    @cached_property
    def running_words(self) -> list[str]:
        """Words as often as the sentences use them, without those that would change a request."""
        words = re.findall(r"\b[a-z]{2,}\b", " ".join(self.sentences[:20_000]))
        return [word for word in words if word not in _MEANINGFUL]

    def word(self, random: Random) -> str:
        kind = random.random()
        if kind < 0.2:
            return _made_up(random)
        return random.choice(THINGS if kind < 0.35 else self.words)

    def phrase(self, random: Random, longest: int = 3) -> str:
        return " ".join(self.word(random) for _ in range(random.randint(1, longest)))

    def jumble(self, random: Random, longest: int) -> str:
        """Words and names that nothing but copying can predict."""
        kinds = random.choices([self.word, self.name], (3, 1), k=random.randint(1, longest))
        return " ".join(kind(random) for kind in kinds)

    def name(self, random: Random) -> str:
        kind = random.random()
        if kind < 0.3:
            return random.choice(NAMES)
        name = (_made_up(random) if kind < 0.8 else random.choice(self.words)).capitalize()
        if random.random() < 0.04:
            vowel = random.choice(["aá", "eé", "ií", "oö", "uü"])
            name = name.replace(vowel[0], vowel[1], 1)
        return f"{name} {self.name(random)}" if random.random() < 0.08 else name


def _made_up(random: Random) -> str:
    parts = (_ONSETS, _VOWELS, _CODAS) * random.choice([1, 2, 2, 2, 3])
    word = "".join(map(random.choice, parts))
    return word if len(word) > 2 else _made_up(random)


def number(random: Random, digits: int) -> int:
    return random.randrange(10 ** (digits - 1) if digits > 1 else 0, 10**digits)
