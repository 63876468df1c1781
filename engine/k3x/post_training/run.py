"""A whole run of post-training in one folder. Each finished stage is saved, and never repeated."""

import copy
import os
import shutil
import time
from collections.abc import Iterable
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from k3x.chat.weights import write_variant
from k3x.checkpoint import reports
from k3x.errors import InputError
from k3x.post_training import showcase
from k3x.post_training.batches import Supply
from k3x.post_training.learner import Learner
from k3x.post_training.policy import Policy
from k3x.post_training.preparation import sample_english, warm_tower
from k3x.post_training.recipe import ALLOWANCE, REPLY_TOKENS, ChatRecipe
from k3x.post_training.rollouts import Roller
from k3x.post_training.supervised import fine_tune, train_draft
from k3x.training.corpus import side_process


class ChatRun:
    def __init__(self, folder: Path, base: Path, recipe: ChatRecipe, device: torch.device) -> None:
        self.folder, self.base, self.recipe, self.device = folder, base, recipe, device
        self.model_folder, self._started = folder / "model", time.monotonic()
        torch.manual_seed(recipe.seed)
        if self.model_folder.resolve() == base.resolve():
            raise InputError(f"{folder} holds the base's own run: give this one another folder.")
        self.learner = Learner(base, recipe, device)
        self.model_folder.mkdir(parents=True, exist_ok=True)
        self.record = reports.chat_training(self.model_folder) or {"models": {}}
        self._workers = max(1, (os.cpu_count() or 1) - 2) if device.type == "cuda" else 0
        self.supply = Supply(folder, self.learner.variant.tokenizer, recipe, self._workers)

    def train(self) -> None:
        with closing(self.supply):
            self._prepare()
            self._fine_tune()
            self._specialise()
            self._distil()
            self._draft()

    @cached_property
    def roller(self) -> Roller:
        variant, capacity = self.learner.variant, self.recipe.length + 2 * REPLY_TOKENS
        return Roller(variant.model, variant.tower, self.recipe.rollouts, capacity)

    @cached_property
    def policy(self) -> Policy:
        return Policy(self.learner, self.roller, self.supply)

    def _prepare(self) -> None:
        learner, tower = self.learner, self.learner.variant.tower
        new_tower = "sft" not in self.record
        for path in self.base.iterdir():
            if path.is_file() and not path.name.startswith("chat"):
                shutil.copyfile(path, self.model_folder / path.name)
        english = self.base, self.folder, self.recipe, self.device
        pictures = tower.config, self.recipe, self.device, self._workers // 2
        if self.device.type == "cuda":
            torch.backends.cuda.enable_cudnn_sdp(False)  # it builds a plan for every new length
            with side_process() as one, side_process() as other:
                sampling = one.submit(sample_english, *english)
                warming = other.submit(warm_tower, *pictures) if new_tower else None
                learner.compile()
                self._say("Compiled the training step")
                sampling.result()
                warmed = warming.result() if warming else None
        else:
            sample_english(*english)
            warmed = warm_tower(*pictures) if new_tower else None
        if warmed:
            tower.load_state_dict({name: torch.from_numpy(x) for name, x in warmed[0].items()})
            self.record["tower"] = self._curve("Tower", warmed[1])

    def _fine_tune(self) -> None:
        if "sft" in self.record:
            return
        curve = self._curve("SFT", fine_tune(self.learner, self.supply))
        on_gpu = self.device.type == "cuda"
        self.record["device"] = torch.cuda.get_device_name(self.device) if on_gpu else "CPU"
        self.record["questions"] = showcase.questions(self.base, self.recipe.seed)
        self._finish("sft", curve)

    def _specialise(self) -> None:
        budgeted = None
        for effort in (each for each in ALLOWANCE if each not in self.record):
            self._restore("sft")
            budgeted = budgeted or self.policy.budgeted_problems()
            curve = self._curve(f"RL at {effort}", self.policy.specialise(effort, budgeted))
            self._finish(effort, curve | {"allowance": ALLOWANCE[effort]})

    def _distil(self) -> None:
        if "student" in self.record:
            self._restore("student")
            return
        teachers = {}
        for effort in ALLOWANCE:
            self._restore(effort)
            teachers[effort] = copy.deepcopy(self.learner.variant.model)
        self._restore("sft")
        curve = self._curve("MOPD", self.policy.distil(teachers))
        self._finish("student", curve | {"clip": self.recipe.reward_clip})

    def _draft(self) -> None:
        if "draft" not in self.record:
            self._export("draft", self._curve("Draft", train_draft(self.learner, self.supply)))
        self._say(f"The variant is in {self.model_folder}")

    def _curve(self, stage: str, points: Iterable[dict[str, Any]]) -> dict[str, Any]:
        """Runs a stage. Returns a list for each measure, and the first round's sample."""
        curve: dict[str, Any] = {}
        for point in points:
            if "sample" in point:
                curve.setdefault("sample", point.pop("sample"))
            for name, value in point.items():
                curve.setdefault(name, []).append(value)
            self._say("  ".join([stage, *(f"{name} {value}" for name, value in point.items())]))
        return curve

    def _finish(self, stage: str, curve: dict[str, Any]) -> None:
        save_file(self.learner.snapshot(), self.folder / f"{stage}.safetensors")
        self._export(stage, curve)
        self.record["models"][stage] = showcase.examine(self.roller, self.learner.variant.tokenizer)
        reports.write(self.model_folder / reports.CHAT_TRAINING, self.record)

    def _export(self, stage: str, curve: dict[str, Any]) -> None:
        """model/ holds the best so far, which a specialist never is."""
        if stage not in ALLOWANCE:
            write_variant(self.learner.exported(), self.model_folder)
        self.record[stage] = curve
        reports.write(self.model_folder / reports.CHAT_TRAINING, self.record)

    def _restore(self, stage: str) -> None:
        path = self.folder / f"{stage}.safetensors"
        try:
            self.learner.restore(load_file(path))
        except (OSError, SafetensorError, KeyError, RuntimeError) as error:
            raise InputError(f"Cannot go on from {path}: {error!s:.200}") from None

    def _say(self, message: str) -> None:
        print(f"{time.monotonic() - self._started:5.0f} s  {message}", flush=True)
