"""What a generated conversation has established so far, and what one exchange adds to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from k3x.chat.format import Message, ParsedReply
from k3x.chat.format.messages import Picture
from k3x.post_training.data.lexicon import Lexicon
from k3x.post_training.data.phrasing import Typist
from k3x.post_training.data.toolbox import Tool
from k3x.vision.questions import Question
from k3x.vision.scenes import Scene

# How often SFT shows no working, brief working and full working. It leans with the effort, and
# shows each manner at each: making the dial reliable is left to RL.
_MANNERS = {"low": (45, 30, 25), "high": (25, 45, 30), "max": (12, 8, 80)}
_NO_WORKING = "Quick."

Check = Callable[[ParsedReply], bool]


@dataclass
class Exchange:
    skill: str
    messages: list[Message]  # the user's, and then all that follows up to the answer
    check: Check | None = None  # for a first reply that may differ from ours and still be right


@dataclass
class Setting:
    random: Random
    lexicon: Lexicon
    effort: str
    held_out: bool = False
    tools: dict[str, Tool] = field(default_factory=dict)  # by purpose
    asked: list[str] = field(default_factory=list)  # the user's texts
    facts: dict[str, str] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    total: str | None = None  # the last answer, if it was a number
    scene: Scene | None = None  # of the latest picture
    questions: list[Question] | None = None  # still to ask of the latest picture, if there is one

    @property
    def typist(self) -> Typist:
        return Typist(
            self.random, self.held_out, () if self.held_out else self.lexicon.running_words
        )

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def working(self, brief: str, full: str) -> str:
        """One of three manners of thinking. The first token tells them apart."""
        manners = _NO_WORKING, f"Briefly: {brief}.", f"Step by step. {full}"
        return self.random.choices(manners, _MANNERS[self.effort])[0]


def exchange(
    skill: str,
    request: str | tuple[str | Picture, ...],
    thinking: str,
    answer: str,
    check: Check | None = None,
) -> Exchange:
    parts = (request,) if isinstance(request, str) else request
    messages = [Message("user", parts), Message("assistant", (answer,), thinking)]
    return Exchange(skill, messages, check)
