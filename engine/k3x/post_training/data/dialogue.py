"""Whole conversations to learn from, and problems whose replies can be checked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any

from k3x.chat.format import EFFORTS, Conversation, Message, ParsedReply
from k3x.post_training.data import arithmetic, links, lookup, pictures, recall, talk
from k3x.post_training.data.lexicon import Lexicon
from k3x.post_training.data.setting import Check, Exchange, Setting
from k3x.post_training.data.toolbox import built_in, random_tools

Skill = Callable[[Setting], Exchange]


@dataclass(frozen=True)
class Problem:
    skill: str
    conversation: Conversation  # up to the reply that is asked for
    expected: Message
    check: Check | None = None

    @property
    def question(self) -> str:
        return "".join(p for p in self.conversation.messages[-1].parts if isinstance(p, str))

    def at(self, effort: str) -> "Problem":
        return replace(self, conversation=replace(self.conversation, effort=effort))

    def described(self) -> dict[str, Any]:
        asked = {"skill": self.skill, "effort": self.conversation.effort, "question": self.question}
        return asked | {"expected": "".join(map(str, self.expected.parts))}

    def is_solved_by(self, reply: ParsedReply) -> bool:
        if not reply.finished:
            return False
        if self.check:
            return self.check(reply)
        calls = [tuple(call["function"].values()) for call in reply.tool_calls]
        said = "".join(map(str, self.expected.parts))
        return (reply.content, calls) == (said, [call[:2] for call in self.expected.calls])


class Dialogue:
    """A conversation that grows an exchange at a time."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.messages: list[Message] = []
        self.sees = setting.chance(0.2 if setting.tools else 0.7)
        self.personal = setting.chance(0.3)
        if setting.chance(0.15):
            count = setting.random.choice([1, 1, 2, 3])
            lines = (setting.typist.say("system", **talk.blanks(setting)) for _ in range(count))
            self.messages.append(Message("system", (" ".join(lines),)))

    @classmethod
    def for_training(cls, random: Random, lexicon: Lexicon) -> "Dialogue":
        tools = random_tools(random, lexicon) if random.random() < 0.48 else {}
        return cls(Setting(random, lexicon, random.choice(EFFORTS), tools=tools))

    def conversation(self, messages: list[Message]) -> Conversation:
        tools = [tool.declaration for tool in self.setting.tools.values()]
        return Conversation(messages, tools, self.setting.effort)

    def add(self, skill: Skill | None = None) -> Exchange:
        setting = self.setting
        skill = skill or self._next_skill()
        exchange = skill(setting)
        if skill not in (arithmetic.sum_of_numbers, arithmetic.other_arithmetic):
            setting.total = None
        if exchange.skill != "links":
            setting.links = {}
        parts = exchange.messages[0].parts
        setting.asked.append("".join(part for part in parts if isinstance(part, str)))
        self.messages += exchange.messages
        return exchange

    def problem(self, skill: Skill, after_result: bool = False) -> Problem:
        """The next exchange, cut before its first reply or else before its last."""
        exchange = self.add(skill)
        cut = -1 if after_result else 1 - len(exchange.messages)
        check = None if after_result else exchange.check
        conversation = self.conversation(self.messages[:cut])
        return Problem(exchange.skill, conversation, self.messages[cut], check)

    def _next_skill(self) -> Skill:
        s = self.setting
        looks_up = "lookup" in s.tools or "weather" in s.tools
        weights: dict[Skill, float] = {
            arithmetic.sum_of_numbers: 14 if "calculator" in s.tools else 30,
            arithmetic.other_arithmetic: 34 if "calculator" in s.tools else 4,
            links.follow_links: 22,
            lookup.question_of_fact: 75 if looks_up else 3,
            recall.tell: 30 if self.personal else 3,
            recall.ask: (40 if self.personal else 12) if s.facts else 1.5,
            talk.story: 4,
            talk.small_talk: 5 if s.asked else 10,
            talk.beyond: 8,
            pictures.show: 70 * self.sees,
            pictures.ask: 170 * bool(s.questions),
            pictures.ask_without_one: 0.7 * (s.questions is None),
        }
        return s.random.choices(list(weights), list(weights.values()))[0]


def without_thinking(messages: list[Message]) -> list[Message]:
    """As a client sends them that does not keep `reasoning_content`."""
    return [message._replace(reasoning="") for message in messages]


def practice(random: Random, lexicon: Lexicon, effort: str) -> Problem:
    """A sum or links to follow, as RL poses them: often with tools or some history before."""
    tools = built_in("calculator", "lookup") if random.random() < 0.15 else {}
    dialogue = Dialogue(Setting(random, lexicon, effort, tools=tools))
    dialogue.sees = False
    for _ in range(0 if tools else random.choice([0, 0, 1, 2, 3])):
        dialogue.add()
    if random.random() < 0.15:
        dialogue.messages = without_thinking(dialogue.messages)
    is_sum = not tools and random.random() < 0.5
    return dialogue.problem(arithmetic.sum_of_numbers if is_sum else links.follow_links)


def held_out(skill: str, lexicon: Lexicon, effort: str = "max") -> Iterator[Problem]:
    """Endless problems in wordings that training never sees. Every effort gets the same ones."""
    for index in range(10**9):
        random = Random(f"held out {skill} {index}")
        calls = skill in ("call", "result")
        tools = built_in("calculator", "lookup") if calls else {}
        dialogue = Dialogue(Setting(random, lexicon, effort, held_out=True, tools=tools))
        if skill == "recall":
            for earlier in random.sample([recall.tell, recall.tell, talk.small_talk], 3):
                dialogue.add(earlier)
        skills: dict[str, Skill] = {
            "sum": arithmetic.sum_of_numbers,
            "links": partial(
                links.follow_links, chains=random.randint(2, 4), depth=random.randint(2, 5)
            ),
            "recall": recall.ask,
            "story": talk.story,
            "beyond": talk.beyond,
        }
        asked = skills.get(skill) or partial(pictures.show, skill=skill)
        if calls:
            asked = arithmetic.other_arithmetic if index % 2 else lookup.question_of_fact
        yield dialogue.problem(asked, after_result=skill == "result")
