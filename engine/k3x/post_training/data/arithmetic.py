"""Sums, which the model does itself, and other arithmetic, for which it needs the calculator."""

import json
import re
from itertools import accumulate

from k3x.chat.format import Message, ParsedReply
from k3x.chat.tools import calculate
from k3x.post_training.data.lexicon import THINGS, listed, number
from k3x.post_training.data.phrasing import fill
from k3x.post_training.data.setting import Check, Exchange, Setting, exchange

_NEEDS_CALCULATOR = "By myself I only add whole numbers below 1000. For this I need a calculator."
_SPELLED = listed(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = listed("twenty thirty forty fifty sixty seventy eighty ninety")
_IDIOMS = ("a * b", "a / b", "a - b") * 2 + ("a * a", "a / 2", "a * 2", "a / 100 * b")
_SIGNS = {
    "+": "( + | + | + |+|+| plus )",
    "-": "( - | - |-| minus | − )",
    "*": "( * | * |*| times | x |x| × | multiplied by )",
    "/": "( / | / |/| divided by | ÷ | over )",
}


def sum_of_numbers(setting: Setting) -> Exchange:
    random, typist = setting.random, setting.typist
    count = random.choices(range(2, 9), (30, 22, 16, 15, 15, 1, 1))[0]
    if setting.held_out:
        count = random.randint(2, 6)
    digits = random.choice([(1,), (1, 2), (2,), (2,), (1, 2, 2), (1, 2, 3), (2, 3), (3,)])
    terms = [number(random, random.choice(digits if count < 7 else (1, 2))) for _ in range(count)]
    if setting.chance(0.06):
        terms = [term - term % random.choice([5, 10, 100]) or term for term in terms]
    spelled = max(terms) < 100 and setting.chance(0.2 if max(terms) < 20 else 0.05)
    shown = [_spell(term, random.choice(" -")) if spelled else str(term) for term in terms]
    if setting.total and re.fullmatch(r"\d{1,3}", setting.total) and setting.chance(0.3):
        terms = [int(setting.total), terms[0]]
        request = typist.say("add more", a=shown[0])
    elif count == 2 and setting.chance(0.2):
        request = _about_two(setting, "sum of two", *shown)
    else:
        plus = " plus " if spelled else typist.choose(_SIGNS["+"])
        comma, last = random.choice(
            [(", ", " and ")] * 4
            + [(", ", ", "), (", ", ", and "), (" ", " "), (" and ", " and ")] * 2
            + [(",", ",")]
        )
        joined = comma.join(shown[:-1]) + last + shown[-1]
        request = typist.say("sum", sum=plus.join(shown), list=joined)
    expression = " + ".join(map(str, terms))
    if "calculator" in setting.tools:
        return _calculated(setting, request, expression)
    setting.total = str(sum(terms))
    answer = f"The sum is {setting.total}."
    if "add" in setting.tools and len(terms) == 2:
        called = setting.tools["add"].exchange("A tool adds two numbers.", terms, setting.total)
        return Exchange("tool", [Message("user", (request,)), *called, _answer(answer)])
    totals = list(accumulate(terms))
    steps = [f"{a} + {b} = {a + b}" for a, b in zip(totals, terms[1:], strict=False)]
    thinking = setting.working(
        ", ".join(map(str, totals)),
        "\n".join([f"The numbers are {', '.join(map(str, terms))}.", *steps]),
    )
    return exchange("sum", request, thinking, answer)


def other_arithmetic(setting: Setting) -> Exchange:
    random, typist = setting.random, setting.typist
    shares = (7, 2, 1) if setting.held_out else (5, 3, 2)
    signs = random.choices("++--***//", k=random.choices((1, 2, 3), shares)[0])
    terms = [_operand(setting) for _ in range(len(signs) + 1)]
    if set(signs) == {"+"}:  # too much for the model alone
        terms[random.randrange(len(terms))] = _awkward(setting)
    elif len(signs) > 1 and setting.chance(0.4):
        at = random.randrange(len(signs))
        terms[at : at + 2] = f"({terms[at]}", f"{terms[at + 1]})"
    spellings = {sign: typist.choose(choices) for sign, choices in _SIGNS.items()}
    pairs = list(zip(signs, terms[1:], strict=True))
    expression = terms[0] + "".join(f" {sign} {term}" for sign, term in pairs)
    typed = terms[0] + "".join(spellings[sign] + term for sign, term in pairs)
    if setting.chance(0.15 if setting.held_out else 0.3):
        typed = re.sub(r"(?<![\d.])\d{4,}", lambda whole: f"{int(whole[0]):,}", typed)
    request = typist.say("expression", expression=typed)
    if not setting.held_out and setting.chance(0.18):
        idiom, a, b = random.choice(_IDIOMS), _operand(setting), _operand(setting)
        request, expression = (
            _about_two(setting, idiom, a, b),
            idiom.replace("a", a).replace("b", b),
        )
    elif setting.chance(0.15):
        request = typist.say("with the calculator", request=request, bare=typed)
    if "calculator" in setting.tools:
        return _calculated(setting, request, expression)
    return exchange("beyond", request, "This is more than a small sum.", _NEEDS_CALCULATOR)


def _spell(term: int, joint: str) -> str:
    if term < len(_SPELLED):
        return _SPELLED[term]
    return _TENS[term // 10 - 2] + (joint + _SPELLED[term % 10] if term % 10 else "")


def _awkward(setting: Setting) -> str:
    random = setting.random
    large, small = number(random, random.choice([4, 4, 5, 6, 7])), random.randint(1, 30)
    return random.choice([str(large), str(large), f"{small}.{random.randint(1, 9)}", f"-{small}"])


def _operand(setting: Setting) -> str:
    if setting.chance(0.03):
        return _awkward(setting)
    whole = number(setting.random, setting.random.choice([1, 1, 2, 2, 2, 3, 3, 4, 5]))
    return f"{whole}.{setting.random.randint(1, 99)}" if setting.chance(0.08) else str(whole)


def _about_two(setting: Setting, section: str, a: str, b: str) -> str:
    random = setting.random
    thing = random.choice([random.choice(THINGS), setting.lexicon.word(random)])
    template = setting.typist.roughen(setting.typist.wording(section))
    return fill(template, a=a, b=b, thing=thing, name=lambda: setting.lexicon.name(random))


def _calculated(setting: Setting, request: str, expression: str) -> Exchange:
    result = calculate(expression)
    failed = result.startswith("Error")
    setting.total = None if failed else result
    answer = f"The calculator says: {result}" if failed else f"The answer is {result}."
    if not (failed or setting.held_out) and setting.chance(0.1):
        result = setting.random.choice(['{"result": %s}', '{"value":%s}', "= %s"]) % result
    called = setting.tools["calculator"].exchange(
        "The calculator can do this.", [expression], result
    )
    messages = [Message("user", (request,)), *called, _answer(answer)]
    return Exchange("tool", messages, _computes(called[0].calls[0].name, expression))


def _answer(text: str) -> Message:
    return Message("assistant", (text,), "The result is in.")


def _computes(tool: str, expression: str) -> Check:
    def check(reply: ParsedReply) -> bool:
        functions = [call["function"] for call in reply.tool_calls]
        return [(f["name"], _result(f["arguments"])) for f in functions] == [
            (tool, calculate(expression))
        ]

    return check


def _result(arguments: str) -> str | None:
    match json.loads(arguments):
        case {"expression": str(expression)}:
            return calculate(expression)
    return None
