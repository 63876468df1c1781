"""The model on a CPU against llama.cpp, which runs the same weights from a GGUF export."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np
import torch

from k3x.bench.results import Figure, WrongResult
from k3x.bench.timing import seconds, tokens_a_second
from k3x.engine import Engine
from k3x.errors import InputError
from k3x.evaluation.held_out import pieces
from k3x.probability import Floats, Sampler, seeded

PROMPT, NEW_TOKENS, ROUNDS = 512, 128, 7
# llama.cpp rounds activations (to 8 bits for the experts), so a few routes and top tokens flip.
MOST_KL, LEAST_SAME_TOP = 0.005, 0.9
# Idle threads spin for a while before they sleep, and would slow whoever runs next.
REST_SECONDS = 0.25


class LlamaCpp:
    def __init__(self, path: Path, flash_attention: bool) -> None:
        self._library, threads = import_module("llama_cpp"), torch.get_num_threads()
        try:
            self._model = self._library.Llama(
                str(path),
                n_ctx=PROMPT + NEW_TOKENS,
                n_threads=threads,
                n_threads_batch=threads,
                flash_attn=flash_attention,
                verbose=False,
            )
        except ValueError as error:
            raise InputError(
                f"llama-cpp-python {self._library.__version__} cannot run the model, which needs "
                f"0.3.38 or newer: {error}"
            ) from None

    def close(self) -> None:
        self._model.close()

    def prefill(self, ids: list[int]) -> Floats:
        self._model.reset()
        return self.advance(ids)

    def advance(self, ids: list[int]) -> Floats:
        """The last token's logits, in memory that the next call overwrites."""
        self._model.eval(ids)
        row = self._library.llama_get_logits_ith(self._model.ctx, -1)
        return np.ctypeslib.as_array(row, (self._model.n_vocab(),))

    def stream(self, prompt: list[int], count: int, seed: int) -> Iterator[int]:
        """As `Engine.stream`, with the same sampler."""
        sampler, random = Sampler(), seeded(seed)
        self._model.reset()
        ids = prompt
        for _ in range(count):
            ids = [sampler.draw(self.advance(ids), random)]
            if ids[0] == self._model.token_eos():
                return
            yield ids[0]


def decoding(engine: Engine) -> Figure:
    def rate(stream: Callable[..., Iterator[int]], seed: int) -> float:
        return tokens_a_second(stream(prompt, NEW_TOKENS + 1, seed=seed))

    prompt = _text(engine)[:PROMPT]
    with _checked_baselines(engine) as (baselines, agreement):
        others = [partial(rate, each.stream) for each in baselines]
        ours, *theirs = _in_turns(partial(rate, engine.stream), *others)
    detail = f"{ours:.0f} against {max(theirs):.0f} tokens/s, sampling included; {agreement}"
    title = f"Decoding after a {PROMPT}-token prompt, against llama.cpp in bf16"
    return Figure("llama-decode", title, ours / max(theirs), "× as fast", detail, False)


def prefill(engine: Engine) -> Figure:
    def ms(read: Callable[[list[int]], object], _: int) -> float:
        return 1e3 * seconds(lambda: read(prompt))

    prompt = _text(engine)[:PROMPT]
    with _checked_baselines(engine) as (baselines, agreement):
        others = [partial(ms, each.prefill) for each in baselines]
        ours, *theirs = _in_turns(partial(ms, engine.advance), *others)
    detail = f"{ours:.0f} ms against {min(theirs):.0f} ms; {agreement}"
    title = f"A {PROMPT}-token prefill, against llama.cpp in bf16"
    return Figure("llama-prefill", title, min(theirs) / ours, "× as fast", detail, False)


def check_agreement(ours: Floats, theirs: Floats) -> str:
    """Compare logits [positions, vocabulary] with each baseline's, and describe the worst."""
    p, q = (torch.from_numpy(logits).double().log_softmax(-1) for logits in (ours, theirs))
    kl = float((p.exp() * (p - q)).sum(-1).mean(-1).max())
    same = float((p.argmax(-1) == q.argmax(-1)).double().mean(-1).min())
    words = f"mean KL {kl:.4f}, same top token at {same:.1%} of {len(p)} positions"
    if not (kl <= MOST_KL and same >= LEAST_SAME_TOP):
        raise WrongResult(
            f"llama.cpp disagrees with us, so nothing was timed: {words}. "
            f"The limits are {MOST_KL} and {LEAST_SAME_TOP:.0%}."
        )
    return words


def _text(engine: Engine) -> list[int]:
    return engine.encode("\n".join(pieces("everyday")[:10]))[: PROMPT + NEW_TOKENS]


@contextmanager
def _checked_baselines(engine: Engine) -> Iterator[tuple[list[LlamaCpp], str]]:
    """llama.cpp with and without flash attention: which is faster depends on the work."""
    from k3x.export.gguf_file import export_gguf  # the other rows run without the gguf package

    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        export_gguf(engine.folder, path := Path(folder) / "model.gguf")
        baselines = [stack.enter_context(closing(LlamaCpp(path, on))) for on in (False, True)]
        # Both of the timed paths: the prompt in one pass, then the text's next tokens one by one.
        ids = _text(engine)
        steps = [ids[:PROMPT], *([token] for token in ids[PROMPT:])]
        ours, state = [], None
        for step in steps:
            logits, state = engine.advance(step, state)
            ours.append(logits.copy())
        theirs = [[each.advance(step).copy() for step in steps] for each in baselines]
        yield baselines, check_agreement(np.array(ours), np.array(theirs))


def _in_turns(*measures: Callable[[int], float]) -> list[float]:
    """Each measure's median over rounds in which all take a turn, after a round of warming up."""
    results: list[list[float]] = [[] for _ in measures]
    for turn in range(ROUNDS + 1):
        for measure, values in zip(measures, results, strict=True):
            time.sleep(REST_SECONDS)
            values.append(measure(turn))
    return [float(np.nanmedian(values[1:])) for values in results]
