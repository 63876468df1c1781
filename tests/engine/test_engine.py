import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

import k3x
from k3x.edits import SilenceHead, SilenceLayer
from k3x.probability import Sampler

PROMPT = "The old lighthouse stood at the"


def test_greedy_generation_follows_the_traces_logits(engine):
    ids = engine.encode(PROMPT)
    new = list(engine.stream(ids, 8, temperature=0))
    assert engine.trace(ids + new).logits[len(ids) - 1 : -1].argmax(-1).tolist() == new
    assert engine.generate(PROMPT, max_new_tokens=8, temperature=0) == engine.decode(new)


def test_a_seed_repeats_a_sample(golden):
    first, again, other = (golden.generate([5, 6], 12, 2.0, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_generation_stops_at_the_end_token(golden, monkeypatch):
    draws = iter([7, 8, golden.config.end_token, 9])
    monkeypatch.setattr(Sampler, "draw", lambda *_: next(draws))
    assert list(golden.stream([5], 10)) == [7, 8]


@pytest.mark.parametrize(
    ("sampler", "expected"),
    [
        (Sampler(1, 0, 1), [0.1, 0.4, 0.2, 0.3]),
        (Sampler(0.5, 0, 1), np.array([1, 16, 4, 9]) / 30),
        (Sampler(1, 2, 1), [0, 4 / 7, 0, 3 / 7]),
        (Sampler(1, 0, 0.75), [0, 4 / 9, 2 / 9, 3 / 9]),
        (Sampler(1, 0, 0), [0, 1, 0, 0]),
        (Sampler(0, 0, 1), [0, 1, 0, 0]),
        (Sampler(1e-320, 0, 1), [0, 1, 0, 0]),
    ],
)
def test_sampling_settings(sampler, expected):
    logits, random = np.log([0.1, 0.4, 0.2, 0.3]), np.random.default_rng(0)
    np.testing.assert_allclose(sampler.probabilities(logits), expected)
    drawn = np.bincount([sampler.draw(logits, random) for _ in range(2000)], minlength=4)
    np.testing.assert_allclose(drawn / 2000, expected, atol=0.04)


@pytest.mark.parametrize("sampler", [Sampler(1, 3, 1), Sampler(1, 0, 0.7)])
def test_a_cut_through_equal_tokens_keeps_the_first(sampler):
    logits = np.log(np.float32([0.2, 0.2, 0.4, 0.2]))
    np.testing.assert_allclose(sampler.probabilities(logits), [0.25, 0.25, 0.5, 0], rtol=1e-6)


@pytest.mark.parametrize(("top", "expected"), [(0.950001, [1, 0, 0]), (0.949999, [1, 1, 0])])
def test_the_likeliest_token_is_alone_only_if_it_fills_the_nucleus(top, expected):
    kept = Sampler(1, 0, 0.95).probabilities(np.log([top, 0.99 - top, 0.01])) > 0
    assert kept.tolist() == expected


@pytest.mark.parametrize("size", [127, 128, 129, 1000])
@pytest.mark.parametrize(("top_k", "top_p"), [(0, 0.3), (0, 0.95), (0, 1), (256, 1), (300, 0.9)])
def test_a_large_vocabulary_with_ties_is_sampled_as_a_plain_ranking_would(size, top_k, top_p):
    logits = np.random.default_rng(size).normal(size=size).round(1).astype(np.float32)
    order = np.argsort(-logits, kind="stable")[: top_k or None]
    weights = np.exp(logits.astype(np.float64) / 0.7)
    running = weights[order].cumsum()
    kept = order[: running.searchsorted(top_p * running[-1]) + 1]
    expected = np.where(np.isin(np.arange(size), kept), weights / weights[kept].sum(), 0)

    sampler, random = Sampler(0.7, top_k, top_p), np.random.default_rng(0)
    np.testing.assert_allclose(sampler.probabilities(logits), expected)
    draws = expected.cumsum().searchsorted(np.random.default_rng(0).random(200))
    assert [sampler.draw(logits, random) for _ in draws] == draws.tolist()


def test_threads_get_what_they_would_get_alone(golden):
    def work(seed):
        ids = np.random.default_rng(seed).integers(100, size=10 + 3 * seed)
        edits = [SilenceLayer(seed % 7)] * (seed % 2)
        return golden.trace(ids, edits).logits, golden.generate(ids, 4, seed=seed, edits=edits)

    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(work, range(16)))
    for seed, (logits, text) in enumerate(together):
        alone = work(seed)
        np.testing.assert_allclose(logits, alone[0], atol=1e-4)
        assert text == alone[1]


def test_an_empty_prompt_is_the_start_token(engine):
    trace = engine.trace("")
    assert (trace.ids, trace.logits.shape, trace.losses().shape) == ([1], (1, 8192), (0,))
    assert trace.attention(3).tolist() == [[[1.0]]] * 4


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda e: e.trace(" the" * 5000), "5,001 tokens, and the limit is 4,096"),
        (lambda e: e.trace([]), "empty"),
        (lambda e: e.trace([1, 8192]), "from 0 to 8,191, not 8,192"),
        (lambda e: e.trace([1.5]), "whole number"),
        (lambda e: e.trace(b"bytes"), "not bytes"),
        (lambda e: e.trace(None), "not NoneType"),
        (lambda e: e.trace("a", "equal-depth"), "Edits must be a list"),
        (lambda e: e.generate("a", 4096), "would pass the limit of 4,096"),
        (lambda e: e.generate("a", -1), "at least 0"),
        (lambda e: e.generate("a", temperature=-1), "temperature must be at least 0"),
        (lambda e: e.generate("a", seed=-1), "seed must be at least 0"),
        (lambda e: k3x.load(device="tpu"), "auto, cpu or cuda"),
    ],
)
def test_bad_input_is_named(engine, ask, message):
    with pytest.raises(k3x.InputError, match=message):
        ask(engine)


def test_a_missing_gpu_is_an_error_not_a_fallback(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(k3x.InputError, match="finds no CUDA GPU"):
        k3x.load(device="cuda")


def test_a_cpu_trace_needs_neither_triton_nor_streamlit(golden_folder):
    program = (
        "import sys; sys.path += sys.argv[2:]; sys.modules.update(triton=None, streamlit=None)\n"
        "import k3x; print(k3x.load(sys.argv[1], 'cpu').trace([1, 2]).runtime.kernels)"
    )
    command = [sys.executable, "-c", program, golden_folder, *sys.path]
    assert subprocess.check_output(command, text=True).strip() == "numba"


@pytest.mark.parametrize("applied", [(), (SilenceHead(12, 0), SilenceLayer(12, "mlp"))], ids=str)
def test_advancing_spares_the_last_layer_all_but_the_last_token(engine, applied, monkeypatch):
    ids, rows, experts = engine.encode(PROMPT * 5), [], engine.ops.experts
    expected = engine.trace(ids, applied).logits
    monkeypatch.setattr(engine.ops, "experts", lambda x, *r: rows.append(len(x)) or experts(x, *r))
    logits, state = engine.advance(ids[:20], None, applied)
    assert rows == [20] * 11 + [1]
    np.testing.assert_allclose(logits, expected[19], atol=1e-4)
    np.testing.assert_allclose(engine.advance(ids[20:], state, applied)[0], expected[-1], atol=1e-4)
