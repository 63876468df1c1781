"""`k3x chat`: replies go to standard output, and thinking, tools and counts to standard error."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from k3x.cache import PrefixCache
from k3x.chat.format import EFFORTS
from k3x.chat.replies import Reply
from k3x.chat.tool_loop import answer
from k3x.chat.tools import BUILT_IN
from k3x.edits import parse
from k3x.errors import InputError
from k3x.vision.reader import read_picture
from k3x_app.cli.options import add_edit_option, add_model_options, load_engine

if TYPE_CHECKING:
    from k3x.chat.engine import ChatEngine

_HELP = "Commands: /image FILE, /effort low|high|max, /new, /quit."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("message", nargs="?", help="reply to this and exit (default: a message for each line read)")
    add("--image", type=Path, metavar="FILE", help="a picture to go with the first message")
    add("--effort", choices=EFFORTS, default="max", help="how much it thinks (default: max)")
    add("--tool", action="append", choices=BUILT_IN, default=[], help="declare it; may be repeated")
    add("--speculate", type=int, default=0, metavar="N", help="draft up to N tokens a pass")
    add("--temperature", type=float, default=1.0, metavar="N", help="0 is greedy (default: 1)")
    add("--seed", type=int, metavar="N", help="makes the replies repeatable")
    add("--save", type=Path, metavar="FILE", help="at the end, write the conversation's trace")
    add_edit_option(parser)
    add_model_options(parser)
    parser.set_defaults(variant="chat")


def run(args: argparse.Namespace) -> int:
    terminal, status = _Terminal(args), 0
    if args.message is not None:
        terminal.say(args.message)
    else:
        for line in _lines():
            try:
                terminal.obey(line) if line.startswith("/") else terminal.say(line)
            except InputError as error:  # the conversation so far is kept
                _note(f"k3x: {error}")
                status = 0 if sys.stdin.isatty() else 2
    if args.save:
        terminal.save(args.save)
    return status


class _Terminal:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.effort = args, args.effort
        self.edits = [parse(text) for text in args.edit]
        self.tools = [BUILT_IN[name] for name in dict.fromkeys(args.tool)]
        self.pictures = [read_picture(args.image)] if args.image else []
        self.engine = cast("ChatEngine", load_engine(args))
        self.cache = PrefixCache(self.engine, 64 * 2**20)
        self.messages: list[dict[str, Any]] = []

    def obey(self, line: str) -> None:
        match line.split(maxsplit=1):
            case ["/image", path]:
                self.pictures = [read_picture(path.strip("'\""))]
                _note("The picture will go with your next message.")
            case ["/effort", effort] if effort in EFFORTS:
                self.effort = effort
            case ["/new"]:
                self.messages, self.pictures = [], []
            case _:
                raise InputError(f"Cannot follow {line!r:.40}. {_HELP}")

    def say(self, text: str) -> None:
        parts = [{"type": "image", "image": picture} for picture in self.pictures]
        message = {"role": "user", "content": [*parts, {"type": "text", "text": text}]}
        messages, shown = [*self.messages, message], Reply()
        options = {name: getattr(self.args, name) for name in ("temperature", "seed", "speculate")}
        options |= {"effort": self.effort, "edits": self.edits, "cache": self.cache}
        for event in answer(self.engine, messages, self.tools, **options):
            if isinstance(event, Reply):
                _show(shown, event)
                shown = Reply() if event.finish_reason else event
            else:
                _note(f"[result] {event['content']}")
        self.messages, self.pictures = messages, []

    def save(self, path: Path) -> None:
        trace = self.engine.trace(self.messages, self.edits, effort=self.effort, tools=self.tools)
        trace.save(path)
        _note(f"Saved to {path}")


def _lines() -> Iterator[str]:
    typed = sys.stdin.isatty()
    if typed:
        _note(f"This is a miniature of K3: ask what it can do. {_HELP}")
    while True:
        _note("> " if typed else "", end="")
        line = sys.stdin.readline()
        if not line or line.strip() == "/quit":
            return
        if line.strip():
            yield line.strip()


def _show(before: Reply, reply: Reply) -> None:
    """Print what `reply` adds to `before`."""
    if thought := reply.reasoning_content[len(before.reasoning_content) :]:
        _note(thought if before.reasoning_content else f"[thinking] {thought}", end="")
    if reply.reasoning_content and _is_past_thinking(reply) and not _is_past_thinking(before):
        _note("")
    end = "\n" if reply.finish_reason and reply.content else ""
    print(reply.content[len(before.content) :], end=end, flush=True)
    if not reply.finish_reason:
        return
    for call in reply.tool_calls:
        arguments = json.loads(call["function"]["arguments"])
        listed = ", ".join(f"{key}={value!r}" for key, value in arguments.items())
        _note(f"[call] {call['function']['name']}({listed})")
    if reply.problem:
        _note(f"[stopped] {reply.problem}")
    counts = f"read {reply.prompt_tokens:,} tokens, {reply.cached_tokens:,} of them from the cache"
    _note(f"[{counts}; wrote {len(reply.ids):,} in {len(reply.passes):,} passes]")


def _is_past_thinking(reply: Reply) -> bool:
    return bool(reply.content or reply.finish_reason)


def _note(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
