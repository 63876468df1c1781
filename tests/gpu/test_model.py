"""The whole model on the Triton kernels, through the public interface."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from engine.test_golden import EXPECTED, IDS, ours
from engine.test_taps import IDS as TAPPED_IDS
from engine.test_taps import read_all
from harness.kernels import needs_gpu

import k3x
from k3x import edits
from k3x.cuda_graphs.decoder import Stream
from k3x.probability import softmax

pytestmark = needs_gpu
TEXT = (Path(__file__).parent / "passage.txt").read_text(encoding="utf-8")


def assert_same_logits(result, expected):
    np.testing.assert_allclose(result, expected, rtol=0, atol=1e-3)


def mean_kl(expected_logits, logits):
    p, q = (softmax(x.astype(np.float64)) for x in (expected_logits, logits))
    return (p * np.log(p / q)).sum(-1).mean()


def test_every_golden_tensor_is_reproduced(cuda_golden):
    trace = cuda_golden.trace(IDS)
    assert (trace.runtime.kernels, trace.runtime.notice) == ("triton", None)
    for name, expected in EXPECTED.items():
        np.testing.assert_allclose(ours(trace, name), expected, rtol=0, atol=1e-3, err_msg=name)


def test_decoding_gives_the_golden_logits_and_keeps_earlier_states(cuda_golden):
    states = [None]
    for position, token in enumerate(IDS):
        logits, state = cuda_golden.advance([token], states[-1])
        assert_same_logits(logits, EXPECTED["logits"][position])
        states.append(state)
    assert_same_logits(cuda_golden.advance([IDS[9]], states[9])[0], EXPECTED["logits"][9])
    assert_same_logits(cuda_golden.advance(IDS[20:], states[20])[0], EXPECTED["logits"][-1])


def test_two_sequences_that_take_turns_keep_their_own_states(golden, cuda_golden):
    texts = IDS[:20], IDS[::-1][:20]
    expected = [golden.trace(ids).logits for ids in texts]
    states = [cuda_golden.advance(ids[:5])[1] for ids in texts]
    for turn in (0, 0, 1, 0, 1, 1, 1, 0):
        position = states[turn].length
        logits, states[turn] = cuda_golden.advance([texts[turn][position]], states[turn])
        assert_same_logits(logits, expected[turn][position])


def test_streams_keep_their_states_while_others_take_turns(golden, cuda_golden):
    texts = IDS[:20], IDS[::-1][:20], IDS[30:50]
    expected = [golden.trace(ids).logits for ids in texts]
    *starts, state = (cuda_golden.advance(ids[:5])[1] for ids in texts)
    streams = [Stream(start) for start in starts]
    for turn in (0, 0, 0, 1, 0, 2, 2, 0, 1, 1, 2, 1, 0):
        if turn == 2:
            position = state.length
            logits, state = cuda_golden.advance([texts[2][position]], state)
        else:
            position = streams[turn].length
            logits = cuda_golden.decoder.step(texts[turn][position], streams[turn])
        assert_same_logits(logits, expected[turn][position])
    assert_same_logits(cuda_golden.advance([texts[0][5]], starts[0])[0], expected[0][5])


def test_the_graphs_trace_is_the_plain_passes_bit_for_bit(cuda_engine):
    ids = cuda_engine.encode(TEXT)[:100]
    graph, plain = cuda_engine.trace(ids), cuda_engine.trace(ids, [edits.WipeState(4000)])
    assert graph._arrays.keys() == plain._arrays.keys()
    for name, array in graph._arrays.items():
        np.testing.assert_array_equal(array, plain._arrays[name], err_msg=name, strict=True)


@pytest.mark.parametrize(
    "edit",
    [
        edits.SilenceHead(0, 1),
        edits.SilenceExpert(1, 2),
        edits.TopK(3),
        edits.DropRouterBias(),
        edits.ScaleDecay(0.0),
        edits.NoDelta(),
        edits.WipeState(33),
        edits.SilenceConv(0),
        edits.EqualDepth(),
    ],
    ids=str,
)
def test_an_edit_does_what_it_does_on_the_cpu(golden, cuda_golden, edit):
    expected = golden.trace(IDS, [edit]).logits
    assert_same_logits(cuda_golden.trace(IDS, [edit]).logits, expected)
    _, state = cuda_golden.advance(IDS[:-1], edits=[edit])
    assert_same_logits(cuda_golden.advance(IDS[-1:], state, [edit])[0], expected[-1])


def test_threads_that_generate_at_once_get_the_cpus_tokens(golden, cuda_golden):
    prompts = [IDS[:length] for length in (1, 5, 33, 70)]

    def continuation(engine, prompt):
        return list(engine.stream(prompt, 12, temperature=0))

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(continuation, [cuda_golden] * 4, prompts))
    assert results == [continuation(golden, prompt) for prompt in prompts]


@pytest.mark.parametrize("checkpoints", ["block", "turn"])
def test_a_cache_hit_gives_the_golden_logits(cuda_golden, checkpoints):
    cache = k3x.PrefixCache(cuda_golden, capacity_bytes=1 << 26, checkpoints=checkpoints)
    assert cache.run(IDS[:40]).hit_tokens == 0
    for length, hit in ((33, 32), (35, 32), (49, 32), (70, 48)):
        warm = cache.run(IDS[:length])
        assert warm.hit_tokens == hit
        assert_same_logits(warm.logits, EXPECTED["logits"][length - 1])


def test_a_checkpoint_after_a_lone_token_is_saved(cuda_golden):
    cache = k3x.PrefixCache(cuda_golden, block_size=1)
    for length in (1, 2, 3):
        warm = cache.run(IDS[:length])
        assert warm.hit_tokens == length - 1
        assert_same_logits(warm.logits, EXPECTED["logits"][length - 1])


def test_in_bfloat16_an_edit_or_more_text_changes_no_bit_of_what_comes_before(golden_folder):
    engine = k3x.load(golden_folder, device="cuda", dtype="bfloat16")
    plain = engine.trace(IDS)
    for other in (engine.trace(IDS, [edits.WipeState(40)]), engine.trace(IDS * 8)):
        np.testing.assert_array_equal(other.depth(6, "mlp")[:40], plain.depth(6, "mlp")[:40])


class TestShippedModel:
    def test_bfloat16_agrees_with_the_cpu_over_512_tokens(self, engine, cuda_engine):
        ids = engine.encode(TEXT)[:512]
        assert len(ids) == 512
        expected, trace = engine.trace(ids), cuda_engine.trace(ids)
        assert (trace.runtime.kernels, trace.runtime.dtype) == ("triton", "bfloat16")
        kl = mean_kl(expected.logits, trace.logits)
        top = (expected.logits.argmax(-1) == trace.logits.argmax(-1)).mean()
        chosen = [[t.routing(i).experts for i in t.config.moe_layers] for t in (expected, trace)]
        cpu, gpu = np.array(chosen)
        routes = (cpu[..., None] == gpu[..., None, :]).any(-1).mean()
        print(f"mean KL {kl:.5f}, top tokens {top:.1%}, routes {routes:.1%}")
        assert kl <= 0.003
        assert top >= 0.97
        assert routes >= 0.95

    def test_decoding_agrees_with_the_cpu(self, engine, cuda_engine):
        ids, state, logits = engine.encode(TEXT)[:200], None, []
        for token in ids:
            row, state = cuda_engine.advance([token], state)
            logits.append(row)
        assert mean_kl(engine.trace(ids).logits, np.array(logits)) <= 0.003

    def test_the_longest_prompt_agrees_with_the_cpu(self, engine, cuda_engine):
        ids, last = (engine.encode(TEXT) * 9)[:4096], slice(-256, None)
        expected, logits = (each.trace(ids).logits_at(last) for each in (engine, cuda_engine))
        assert mean_kl(expected, logits) <= 0.01

    def test_a_new_length_compiles_nothing(self, cuda_engine, monkeypatch):
        import triton

        compiled = []

        def note(**details):
            compiled.append(details["repr"])

        monkeypatch.setattr(triton.knobs.runtime, "jit_post_compile_hook", note)
        ids = cuda_engine.encode(TEXT) * 3
        for length in (1, 2, 15, 16, 100, 512, 513, 1025, 1100):
            cuda_engine.trace(ids[:length])
            cuda_engine.advance(ids[:length])
        cuda_engine.generate(ids[:40], 5, edits=[edits.ScaleDecay(0.5)])
        assert compiled == []


@pytest.mark.parametrize("length", [1, 20])
def test_every_tap_reads_what_the_cpu_does(golden, cuda_golden, length):
    _, expected = read_all(golden, TAPPED_IDS[:, :length])
    _, seen = read_all(cuda_golden, TAPPED_IDS[:, :length].to(cuda_golden.device))
    assert seen.keys() == expected.keys()
    for name, x in seen.items():
        np.testing.assert_allclose(x.cpu(), expected[name], rtol=0, atol=1e-3, err_msg=name)
