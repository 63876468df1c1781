"""`k3x train`"""

import argparse
import os
from pathlib import Path
from typing import Any

from k3x.checkpoint import default_folder
from k3x.checkpoint.settings import read_config
from k3x.errors import InputError, check_number, check_whole
from k3x.post_training.recipe import ChatRecipe
from k3x.training.recipe import Recipe
from k3x_app.cli.options import add_device_option

_DEFAULTS = vars(ChatRecipe()) | vars(Recipe()) | {"save_every": 120}
_CHAT_SIZES = ("rounds", "rollouts", "tower_steps", "draft_steps", "english_samples")
_ONLY_FOR = {
    "base": ("teacher", "teacher_seconds", "teacher_rows", "save_every", "stop_at", "shape"),
    "chat": ("base", *_CHAT_SIZES),
}
_LIMITS: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(["steps", "rows", "teacher_rows", *_CHAT_SIZES], (check_whole, 1)),
    **dict.fromkeys(["teacher_seconds", "save_every"], (check_number, 0)),
    "seed": (check_whole, 0, 2**32),
    "seconds": (check_number, 1),
    "length": (check_whole, 2),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, help="gets the data, what is saved and model/; run again to resume")
    end = parser.add_mutually_exclusive_group()
    end.add_argument("--steps", type=int, metavar="N", help="train for this many steps")
    for group, name, kind, meaning in [
        (end, "seconds", float, "train for this long"),
        (parser, "rows", int, "sequences a step, in each process"),
        (parser, "length", int, "tokens a sequence"),
        (parser, "seed", int, "for the weights, the samples and the batches"),
        (parser, "teacher_seconds", float, "sample text for this long"),
        (parser, "teacher_rows", int, "samples at a time, 9 MB each"),
        (parser, "save_every", float, "seconds between saved steps"),
        (parser, "rounds", int, "of RL for each effort; MOPD has twice as many"),
        (parser, "rollouts", int, "replies sampled in a round"),
        (parser, "tower_steps", int, "that the vision tower takes before SFT"),
        (parser, "draft_steps", int, "in each of the draft layer's two stages"),
        (parser, "english_samples", int, "of the base's own text, to mix in"),
    ]:
        default = _DEFAULTS[name]
        described = f"{'chat: ' * (name in _CHAT_SIZES)}{meaning} (default: {default:g})"
        group.add_argument(_flag(name), type=kind, default=default, metavar="N", help=described)
    add("--stop-at", type=int, metavar="STEP", help="save and stop at this step")
    add("--teacher", default=Recipe.teacher, help=f"a folder or a name (default: {Recipe.teacher})")
    add("--shape", type=Path, metavar="DIR", help="a folder whose config.json gives the shape")
    add("--base", type=Path, metavar="DIR", help="chat: its base (default: the shipped model)")
    add("--variant", choices=_ONLY_FOR, default="base", help="what to train (default: base)")
    add_device_option(parser)


def run(args: argparse.Namespace) -> None:
    given = {name: value for name, value in vars(args).items() if value != _DEFAULTS.get(name)}
    for variant, names in _ONLY_FOR.items():
        if variant != args.variant and (stray := [name for name in names if name in given]):
            raise InputError(f"{_flag(stray[0])} is only for --variant {variant}.")
    settings: dict[str, Any] = {
        name: check(_flag(name), given[name], *limits)
        for name, (check, *limits) in _LIMITS.items()
        if name in given
    }
    (_chat if args.variant == "chat" else _base)(args, settings)


def _base(args: argparse.Namespace, settings: dict[str, Any]) -> None:
    config = Recipe.config if args.shape is None else read_config(args.shape)
    save_every = settings.pop("save_every", args.save_every)
    recipe = Recipe(config, teacher=args.teacher, **settings)

    from k3x.training.device import training_device
    from k3x.training.run import train

    train(args.folder, recipe, training_device(args.device), save_every, args.stop_at)


def _chat(args: argparse.Namespace, settings: dict[str, Any]) -> None:
    recipe = ChatRecipe(**settings)
    if "RANK" in os.environ:
        raise InputError("The chat variant trains in one process: run it without torchrun.")

    from k3x.post_training.run import ChatRun
    from k3x.training.device import training_device

    base = args.base or default_folder()
    ChatRun(args.folder, base, recipe, training_device(args.device)).train()


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
