"""A loaded model and what can be asked of it. Calls share nothing, so threads may overlap."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
import torch
from torch import Tensor

from k3x import activations
from k3x.checkpoint import default_folder
from k3x.checkpoint.settings import read_config
from k3x.checkpoint.tensors import read_model
from k3x.cpu_graphs import Lane, Lanes
from k3x.cuda_graphs.capture import compile_passes
from k3x.cuda_graphs.decoder import GraphDecoder
from k3x.cuda_graphs.tracer import GraphTracer
from k3x.decoding import following
from k3x.device import choose_device
from k3x.edits import Edit, checked
from k3x.errors import InputError, check_whole
from k3x.model.call import Call
from k3x.model.k3 import K3Model
from k3x.model.state import ModelState
from k3x.model.taps import Taps
from k3x.patching import attribution, maps
from k3x.probability import Floats, Sampler, cross_entropy, seeded
from k3x.recording import (
    Arrays,
    Recording,
    constant_weights,
    mark_wipes,
    reading_weights,
    to_numpy,
    trace_taps,
)
from k3x.runtime import VARIANTS, Runtime
from k3x.steps import Steps, finish, finished
from k3x.tokenizer import Tokenizer
from k3x.trace import Trace
from k3x.vision.tokens import PictureToken, pictures_in
from k3x_kernels import select_ops

if TYPE_CHECKING:
    from k3x.chat.engine import ChatEngine

MAX_TOKENS = 4096
SEGMENT = 512  # tokens a step: bounds the memory of a pass, and how long others wait for it
_COUNTED_CHARACTERS = 250_000
_DTYPES = {"float32": torch.float32, "bfloat16": torch.bfloat16}
_NO_CHAT = 'The base model only continues text: for a conversation, load variant="chat".'

Prompt = str | Sequence[int] | Sequence[Mapping[str, Any]]  # the last is a conversation
Folder = str | os.PathLike[str] | None


@overload
def load(
    folder: Folder = ..., device: str = ..., *, dtype: str = ..., variant: Literal["chat"]
) -> "ChatEngine": ...
@overload
def load(
    folder: Folder = ..., device: str = ..., *, dtype: str = ..., variant: str = ...
) -> "Engine": ...
def load(
    folder: Folder = None, device: str = "auto", *, dtype: str = "auto", variant: str = "base"
) -> "Engine":
    """Load a checkpoint, by default the shipped one: in fp32 on a CPU, in bf16 on a GPU."""
    if variant not in VARIANTS:
        raise InputError(f"The variant must be base or chat, not {variant!r:.40}.")
    if variant == "chat":
        from k3x.chat.engine import ChatEngine  # it builds on this module

        return ChatEngine(load(folder, device, dtype=dtype))
    path = default_folder() if folder is None else Path(folder).expanduser()
    target, notice = choose_device(device)
    if dtype == "auto":
        fast = target.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        dtype = "bfloat16" if fast else "float32"
    if dtype not in _DTYPES:
        raise InputError(f"The dtype must be auto, float32 or bfloat16, not {dtype!r:.40}.")
    config = read_config(path)
    tokenizer = Tokenizer.for_model(path, config)
    model = read_model(path, config, _DTYPES[dtype]).to(target)
    return Engine(model, tokenizer, path, notice)


def is_conversation(prompt: object) -> bool:
    return isinstance(prompt, list | tuple) and any(isinstance(each, Mapping) for each in prompt)


class Engine:
    variant = "base"
    feature_bytes = 0  # what a prefix cache keeps of each token for a draft layer

    # Functions of an engine, which their own modules explain.
    run, activation_names = activations.run, activations.activation_names
    patch_steps, patch = maps.patch_steps, finished(maps.patch_steps)
    silence_steps, silence = maps.silence_steps, finished(maps.silence_steps)
    attribute_steps, attribute = attribution.attribute_steps, finished(attribution.attribute_steps)

    def __init__(
        self, model: K3Model, tokenizer: Tokenizer, folder: Path, notice: str | None = None
    ) -> None:
        self.model, self.tokenizer, self.folder = model, tokenizer, folder
        self.config = model.config
        self.device = model.head.device
        self.max_tokens = min(MAX_TOKENS, self.config.max_positions)
        self.ops, slower = select_ops(self.device, model.head.dtype)
        name = torch.cuda.get_device_name(self.device) if self.device.type == "cuda" else "CPU"
        dtype = str(model.head.dtype).removeprefix("torch.")
        self.runtime = Runtime(name, self.ops.name, dtype, notice or slower)
        self._constants = constant_weights(model)
        self._tracer: GraphTracer | None = None
        self.decoder: GraphDecoder | None = None
        self.lanes: Lanes[Lane] | None = None
        if self.ops.name == "numba":
            self.lanes = Lanes(partial(Lane, model, self.ops, self.max_tokens))
        if self.device.type == "cuda":
            # cuDNN builds a plan for every new length; PyTorch's own attention kernels do not.
            torch.backends.cuda.enable_cudnn_sdp(False)
        if self.ops.name == "triton":
            compile_passes(model, self.ops, SEGMENT)
            self._tracer = GraphTracer(model, self.ops, SEGMENT)
            self.decoder = GraphDecoder(model, self.ops, self.max_tokens)

    @property
    def most_characters(self) -> int:
        """A longer text cannot fit, and counting its tokens would take seconds and gigabytes."""
        return max(_COUNTED_CHARACTERS, self.max_tokens * self.tokenizer.longest_token)

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text)

    def decode(self, ids: Sequence[int]) -> str:
        return self.tokenizer.decode(self._valid_ids(ids))

    def labels(self, ids: Sequence[int]) -> list[str]:
        return self.tokenizer.labels(self._valid_ids(ids))

    def prompt_ids(self, prompt: Prompt) -> list[int]:
        """Text is encoded and ids are used as they are; either must fit the limit."""
        if isinstance(prompt, str) and len(prompt) > self.most_characters:
            raise InputError(
                f"The prompt has {len(prompt):,} characters, and the limit is "
                f"{self.max_tokens:,} tokens."
            )
        if is_conversation(prompt):
            raise InputError(_NO_CHAT)
        ids = self.encode(prompt) if isinstance(prompt, str) else self._valid_ids(prompt)
        if not ids:
            raise InputError("The list of token ids is empty.")
        if len(ids) > self.max_tokens:
            raise InputError(
                f"The prompt has {len(ids):,} tokens, and the limit is {self.max_tokens:,}."
            )
        return ids

    def trace(self, prompt: Prompt, edits: Iterable[Edit] = ()) -> Trace:
        """Run the prompt and keep what happened inside."""
        return finish(self.trace_steps(prompt, edits))

    def trace_steps(self, prompt: Prompt, edits: Iterable[Edit] = ()) -> Steps[Trace]:
        ids, edits = self.prompt_ids(prompt), checked(edits, self.config)
        # A graph has one length. Padding the other passes too makes them all round alike, so that
        # in bf16 an edit changes only what it should.
        padded = ids + [0] * (-len(ids) % SEGMENT if self._tracer else 0)
        if self._tracer and len(padded) == SEGMENT and not (edits or pictures_in(ids)):
            return self._as_trace(ids, self._tracer.run(padded, len(ids)), Call(self.ops))
        recording = Recording(len(ids))
        call = Call(self.ops, edits, trace_taps(self.config, recording.add))
        for _, state in self.segments(padded, call):
            recording.end_segment()
            if state.length < len(ids):
                yield state.length / len(ids)
        mark_wipes(recording.arrays, self.config, edits)
        return self._as_trace(ids, recording.arrays, call)

    def trace_together(self, prompts: Iterable[Prompt]) -> list[Trace]:
        """Short texts' traces from one pass, which shares the cost of launching its kernels."""
        texts = [self.prompt_ids(prompt) for prompt in prompts]
        recordings, longest = [Recording(len(ids)) for ids in texts], max(map(len, texts))

        def record(name: str, tensor: Tensor) -> None:
            for recording, own in zip(recordings, tensor.split(1), strict=True):
                recording.add(name, own)

        call = Call(self.ops, taps=trace_taps(self.config, record))
        padded = [ids + [0] * (longest - len(ids)) for ids in texts]
        with torch.inference_mode():
            self.model(torch.cat([self.embed(ids) for ids in padded]), call)
        for recording in recordings:
            recording.end_segment()
        return [
            self._as_trace(ids, recording.arrays, call)
            for ids, recording in zip(texts, recordings, strict=True)
        ]

    def _as_trace(self, ids: list[int], arrays: Arrays, call: Call) -> Trace:
        arrays |= reading_weights(self.model, call) | self._constants
        return Trace(
            ids, arrays, self.config, self.tokenizer, self.runtime, call.edits, self.variant
        )

    def loss_steps(
        self, prompt: Prompt, edits: Iterable[Edit] = (), taps: Taps | None = None
    ) -> Steps[Floats]:
        """The surprise at each token after the first, in nats, without the cost of a trace."""
        ids = self.prompt_ids(prompt)
        call, losses = Call(self.ops, checked(edits, self.config), taps or {}), []
        for hidden, state in self.segments(ids, call):
            targets = ids[state.length - len(hidden) + 1 : state.length + 1]
            losses.append(cross_entropy(self.logits(hidden[: len(targets)]), targets))
            if state.length < len(ids):
                yield state.length / len(ids)
        return np.concatenate(losses)

    def advance(
        self,
        ids: Sequence[int],
        state: ModelState | None = None,
        edits: Iterable[Edit] = (),
    ) -> tuple[Floats, ModelState]:
        """Read `ids` on from `state`, which is left as it is: the last logits and the new state."""
        ids, edits = self.prompt_ids(ids), checked(edits, self.config)
        # The graph looks its token up in the embedding, where a picture's vectors are not.
        decoder = self.decoder if len(ids) == 1 and not (edits or pictures_in(ids)) else None
        if decoder and state is not None and 0 < state.length < decoder.capacity:
            return decoder.advance(ids[0], state)
        narrows = self.device.type == "cpu"  # a GPU's time goes on launches, not on tokens
        call = Call(self.ops, edits, narrowed_layer=self.config.num_layers - 1 if narrows else None)
        *_, (hidden, after) = self.segments(ids, call, state)
        return self.logits(hidden[-1]), after

    def chat(self, *args: Any, **options: Any) -> Any:
        raise InputError(_NO_CHAT)

    def generate(
        self,
        prompt: Prompt,
        max_new_tokens: int = 64,
        temperature: float = Sampler.temperature,
        seed: int | None = None,
        *,
        top_k: int = Sampler.top_k,
        top_p: float = Sampler.top_p,
        edits: Iterable[Edit] = (),
    ) -> str:
        """The prompt's continuation. A temperature of 0 always takes the likeliest token."""
        tokens = self.stream(prompt, max_new_tokens, temperature, top_k, top_p, seed, edits)
        return self.decode(list(tokens))

    def stream(
        self,
        prompt: Prompt,
        max_new_tokens: int = 64,
        temperature: float = Sampler.temperature,
        top_k: int = Sampler.top_k,
        top_p: float = Sampler.top_p,
        seed: int | None = None,
        edits: Iterable[Edit] = (),
    ) -> Iterator[int]:
        """The continuation's ids, one at a time, until the count or the end token is reached."""
        ids = self.prompt_ids(prompt)
        count = check_whole("The number of new tokens", max_new_tokens, 0)
        if len(ids) + count > self.max_tokens:
            raise InputError(
                f"The prompt's {len(ids):,} tokens and {count:,} new ones "
                f"would pass the limit of {self.max_tokens:,}."
            )
        sampler = Sampler(temperature, top_k, top_p)
        return self._sample(ids, count, sampler, seeded(seed), checked(edits, self.config))

    def _sample(
        self,
        ids: list[int],
        count: int,
        sampler: Sampler,
        random: np.random.Generator,
        edits: tuple[Edit, ...],
    ) -> Iterator[int]:
        if count:
            logits, state = self.advance(ids, None, edits)
            first = sampler.draw(logits, random)
            tokens = chain([first], following(self, first, state, sampler, random, edits))
            end = self.config.end_token
            yield from takewhile(lambda token: token != end, islice(tokens, count))

    def segments(
        self, ids: list[int], call: Call, state: ModelState | None = None
    ) -> Iterator[tuple[Tensor, ModelState]]:
        """Run the ids 512 at a time: what the head reads, [tokens, hidden], and the state."""
        for start in range(0, len(ids), SEGMENT):
            # Entered anew for each segment: the mode belongs to a thread, not to a generator.
            with torch.inference_mode():
                hidden, after = self._read(ids[start : start + SEGMENT], call, state)
            state = after
            yield hidden[0], after

    def embed(self, ids: Sequence[int]) -> Tensor:
        """What the first layer reads, [1, tokens, hidden]."""
        return self.model.embed(torch.tensor([ids], device=self.device))

    def _read(
        self, ids: list[int], call: Call, state: ModelState | None
    ) -> tuple[Tensor, ModelState]:
        hidden, after = self.model(self.embed(ids), call, state)
        return hidden, after

    def logits(self, hidden: Tensor) -> Floats:
        with torch.inference_mode():
            return to_numpy(self.model.logits(hidden, self.ops))

    def _valid_ids(self, ids: Sequence[Any]) -> list[int]:
        listed = ids.tolist() if isinstance(ids, np.ndarray | Tensor) else ids
        if not isinstance(listed, list | tuple | range):
            raise InputError(f"Expected text or a list of token ids, not {type(ids).__name__}.")
        last = self.config.vocab_size - 1
        kinds = {*map(type, listed)}
        if kinds and kinds <= {int, PictureToken} and min(listed) >= 0 and max(listed) <= last:
            return list(listed)  # the usual case, at a tenth of the full check's cost
        valid = [check_whole("A token id", token, 0, last) for token in listed]
        return [a if isinstance(a, PictureToken) else b for a, b in zip(listed, valid, strict=True)]
