"""The built-in tools. They evaluate no code: one reads arithmetic, and one reads a table."""

import ast
import json
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from k3x.chat.facts import FACTS

NO_ENTRY = "No entry."
_LONGEST_EXPRESSION = 200
_OPERATIONS: dict[type, Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_FILLER = {"the", "of", "in", "for", "a", "s", "city", "chemical", "kimi"}


def declare(name: str, description: str, /, **parameters: str) -> dict[str, Any]:
    """A tool as Chat Completions declares it. Each parameter is given with its JSON type."""
    properties = {key: {"type": kind} for key, kind in parameters.items()}
    schema = {"type": "object", "properties": properties, "required": list(parameters)}
    function = {"name": name, "description": description, "parameters": schema}
    return {"type": "function", "function": function}


CALCULATOR = declare("calculator", "Do math", expression="string")
LOOKUP = declare("lookup", "Find a fact", key="string")
BUILT_IN = {"calculator": CALCULATOR, "lookup": LOOKUP}


def calculate(expression: str) -> str:
    """Exact +, −, × and ÷ with brackets, rounded at the end to four decimals or more."""
    if len(expression) > _LONGEST_EXPRESSION:
        return f"Error: the expression is over {_LONGEST_EXPRESSION} characters."
    plain = expression.translate(str.maketrans("×÷−", "*/-")).strip()
    try:
        if not re.fullmatch(r"[0-9.+\-*/() ]+", plain):
            raise ValueError
        value = _value(ast.parse(re.sub(r"(?<![\d.])0+(?=\d)", "", plain), mode="eval").body)
    except ZeroDivisionError:
        return "Error: division by zero."
    except (SyntaxError, ValueError):
        return "Error: only numbers, + - * / and brackets are allowed."
    places = 4
    while 0 < abs(value) * 10**places < 100:  # three digits at least, or a small value would be 0
        places += 1
    whole, part = divmod(abs(round(value * 10**places)), 10**places)
    return f"{'-' * (value < 0)}{whole}.{part:0{places}}".rstrip("0").rstrip(".")


def _value(node: ast.expr) -> Fraction:
    match node:
        case ast.Constant(int(number) | float(number)):
            return Fraction(str(number))
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATIONS:
            return _OPERATIONS[type(sign)](_value(left), _value(right))
    raise ValueError


def _words(key: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", key.casefold())) - _FILLER


_BY_WORDS = {_words(key): value for key, value in FACTS.items()}


def look_up(key: str) -> str:
    """Case, the order of the words and words such as "the" make no difference."""
    return _BY_WORDS.get(_words(key), NO_ENTRY)


def run_call(call: Mapping[str, Any]) -> dict[str, str]:
    """The message that answers one of a reply's `tool_calls`. A bad call gets an error to read."""
    function = call["function"]
    try:
        arguments = json.loads(function["arguments"])
    except ValueError:
        arguments = None
    match function["name"], arguments:
        case "calculator", {"expression": str(expression)}:
            result = calculate(expression)
        case "lookup", {"key": str(key)}:
            result = look_up(key)
        case name, _:
            result = "Error: wrong arguments." if name in BUILT_IN else "Error: no such tool."
    return {"role": "tool", "tool_call_id": call["id"], "content": result}
