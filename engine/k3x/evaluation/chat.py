"""The chat variant's measures: held-out problems in held-out wordings, at temperature 1."""

from collections.abc import Iterator
from itertools import islice
from statistics import fmean

import torch

from k3x.chat.engine import ChatEngine, Messages
from k3x.chat.format import EFFORTS, ChatTokenizer
from k3x.engine import Engine
from k3x.evaluation import held_out as text
from k3x.evaluation.language import bits_per_byte, model_nats
from k3x.evaluation.report import Measure
from k3x.post_training.attempts import Attempt, attempt
from k3x.post_training.data.dialogue import held_out
from k3x.post_training.data.lexicon import Lexicon
from k3x.post_training.rollouts import Roller

_AT_ONCE = {"cpu": 20, "cuda": 256}  # more rows' KDA states would not stay in a CPU's cache
_CAPACITY = 640
_OTHERS = {
    "recall": "Recall from an earlier turn",
    "story": "A story on the topic asked for",
    "beyond": "Says what it can do, if asked for more",
    "colour": "Picture: colour",
    "count": "Picture: count",
    "place": "Picture: place",
    "shape": "Picture: shape",
    "number": "Picture: reads a number",
}
_DRAFTED_SKILLS = ("sum", "links", "story", "beyond")


def measure_chat(chat: ChatEngine, base: Engine, count: int, pieces: int) -> Iterator[Measure]:
    """On `count` problems of each kind, and `pieces` of everyday English."""
    torch.manual_seed(0)
    roller = Roller(chat.model, chat.tower, min(count, _AT_ONCE[chat.device.type]), _CAPACITY)
    yield from measure_skills(roller, chat.tokenizer, count)
    yield Measure(
        "Tokens per target pass, drafting 4", _drafting(chat, -(-count // 20)), at_least=2
    )
    everyday = text.pieces("everyday")[:pieces]
    ours, theirs = (bits_per_byte(model_nats(each), everyday) for each in (chat, base))
    yield Measure("Bits per byte, everyday", ours)
    yield Measure("Bits per byte, everyday, over the base's", ours / theirs, at_most=1.1)


def measure_skills(roller: Roller, tokenizer: ChatTokenizer, count: int) -> Iterator[Measure]:
    lexicon, everything = Lexicon.of(tokenizer), list[Attempt]()

    def run(skill: str, effort: str = "max") -> list[Attempt]:
        attempts = attempt(roller, tokenizer, list(islice(held_out(skill, lexicon, effort), count)))
        everything.extend(attempts)
        return attempts

    solved, thinking = {}, {}
    for effort in EFFORTS:
        for skill, name in ("sum", "Sums"), ("links", "Links"):
            solved[name, effort] = fmean(each.solved for each in run(skill, effort))
            target = 0.9 if effort == "max" else None
            yield Measure(f"{name} at {effort} effort", solved[name, effort], at_least=target)
        thinking[effort] = fmean(each.reply.thinking_tokens for each in everything[-2 * count :])
        yield Measure(f"Thinking tokens at {effort} effort", thinking[effort])
    gain = solved["Links", "max"] - solved["Links", "low"]
    yield Measure("Links, max effort less low", gain, at_least=0.4)
    for more, less, target in ("high", "low", 1.01), ("max", "high", 1.01), ("max", "low", 3):
        ratio = thinking[more] / max(thinking[less], 1)
        yield Measure(f"Thinking tokens, {more} over {less}", ratio, at_least=target)
    both = zip(run("call"), run("result"), strict=True)
    used = fmean(call.solved and answer.solved for call, answer in both)
    yield Measure("Tools: the right call, and its result passed on", used, at_least=0.9)
    for skill, name in _OTHERS.items():
        target = 0.9 if skill in ("colour", "count", "place") else None
        yield Measure(name, fmean(each.solved for each in run(skill)), at_least=target)
    formed = fmean(each.reply.finished for each in everything)
    yield Measure("Well-formed replies", formed, at_least=0.99)


def requests_to_draft(chat: ChatEngine, count: int) -> list[Messages]:
    """`count` held-out problems of each skill that drafting is measured on."""
    lexicon = Lexicon.of(chat.tokenizer)
    problems = (each for s in _DRAFTED_SKILLS for each in islice(held_out(s, lexicon), count))
    return [[{"role": "user", "content": each.question}] for each in problems]


def _drafting(chat: ChatEngine, count: int) -> float:
    requests = requests_to_draft(chat, count)
    replies = [chat.chat(each, seed=seed, speculate=4) for seed, each in enumerate(requests)]
    return sum(len(reply.ids) for reply in replies) / sum(len(reply.passes) for reply in replies)
