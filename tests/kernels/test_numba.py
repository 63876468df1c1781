"""What only the CPU's kernels do: packed weights, threads, attention, and graphs."""

from functools import cache

import pytest
import torch
from harness.kernels import (
    CAPS,
    HAS_NUMBA,
    REFERENCE,
    Backend,
    among_nans,
    assert_close,
)

from k3x_kernels import mxfp4

if not HAS_NUMBA:
    pytest.skip("needs Numba", allow_module_level=True)

from k3x_kernels import numba_matmul
from k3x_kernels.cpu.graph import Graph
from k3x_kernels.cpu.panels import narrowest
from k3x_kernels.moe import numba_experts

CPU = Backend("numba", "cpu", torch.float32)
rand = CPU.random
ROUNDINGS = {32: torch.clone, 16: lambda w: w.bfloat16().float(), 4: mxfp4.round_to_grid}


@pytest.fixture
def threads():
    before = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(before)


@pytest.mark.parametrize("bits", ROUNDINGS)
def test_weights_are_packed_as_narrowly_as_loses_nothing(bits):
    weight = ROUNDINGS[bits](rand(2, 64, 96) * torch.logspace(-20, 20, 64)[:, None])
    weight[0, 0] = 0
    packed = narrowest(weight)
    assert packed.bits == bits
    assert 8 * packed.words.nbytes / weight.numel() == {32: 32, 16: 16, 4: 4.5}[bits]


def test_one_weight_off_the_grid_widens_its_matrix():
    weight = mxfp4.round_to_grid(rand(2, 8, 32))
    weight[1, 7, 31] = 1.25
    assert narrowest(weight).bits == 16
    weight[1, 7, 31] = 1.001
    assert narrowest(weight).bits == 32


@pytest.mark.parametrize("bits", [16, 32])
@pytest.mark.parametrize("rows", [0, 1, 2, 3, 4, 5, 6, 7, 49, 100])
def test_the_identity_reads_every_weight_back_exactly(bits, rows):
    weight = ROUNDINGS[bits](rand(70, 100))
    assert torch.equal(CPU.ops.linear(torch.eye(100)[:rows], weight), weight.T[:rows])


@pytest.mark.parametrize("bits", ROUNDINGS)
def test_a_tokens_result_depends_on_neither_its_company_nor_the_threads(threads, bits):
    matrices = [ROUNDINGS[bits](each) for each in CPU.expert_weights(3)]
    x, (experts, weights) = rand(120, 64), CPU.routes(120, 3)
    threads(3)
    together = CPU.check("experts", x, experts, weights, *matrices, *CAPS)
    threads(1)
    for count in range(1, 12):
        alone = CPU.ops.experts(x[:count], experts[:count], weights[:count], *matrices, *CAPS)
        assert torch.equal(alone, together[:count])


@pytest.mark.parametrize("count", [2, 3, 16])
def test_threads_that_take_pieces_of_a_long_launch_do_all_of_it(threads, count):
    x, weight = rand(301, 256), rand(700, 256)
    threads(count)
    shared = CPU.ops.linear(x, weight)
    threads(1)
    assert torch.equal(shared, CPU.ops.linear(x, weight))


@pytest.mark.parametrize("bits", ROUNDINGS)
def test_the_tiles_for_avx_512_and_for_other_processors_agree_to_the_bit(monkeypatch, bits):
    matrices = [ROUNDINGS[bits](each) for each in CPU.expert_weights(1)]
    x, results = rand(7, 64), []
    experts, weights = torch.zeros(7, 1, dtype=torch.int64), rand(7, 1)
    for room in (7, 28):
        monkeypatch.setattr(numba_matmul, "_ROOM", room)
        monkeypatch.setattr(numba_experts, "tiles", cache(numba_matmul.tiles.__wrapped__))
        calls = ((x[:n], experts[:n], weights[:n], *matrices, *CAPS) for n in range(1, 8))
        results.append(torch.cat([CPU.ops.experts(*each) for each in calls]))
    assert torch.equal(*results)


@pytest.mark.parametrize("learning", [False, True])
def test_a_changed_weight_is_packed_again(learning):
    x, weight = rand(2, 8), rand(5, 8).requires_grad_(learning)
    before = CPU.ops.linear(x, weight)
    (weight.data if learning else weight).mul_(2)
    assert torch.equal(CPU.ops.linear(x, weight), 2 * before)


@pytest.mark.parametrize(
    ("new", "total"), [(1, 1), (9, 9), (25, 25), (50, 131), (64, 64), (100, 200)]
)
@pytest.mark.parametrize("count", [1, 3])
def test_attention_is_causal_after_a_cache(threads, new, total, count):
    threads(count)
    keys, values = among_nans(rand(2, total, 3, 20), -1), rand(2, total, 3, 70)
    CPU.check("attend", rand(2, new, 3, 20), keys, values, 0.3, None)


@pytest.mark.parametrize("position", [None, torch.arange(20, 25)])
def test_several_new_tokens_each_attend_up_to_itself(position):
    queries, latents, up, gate = rand(2, 5, 2, 16), rand(2, 40, 44), rand(44, 40), rand(2, 5, 2, 10)
    result = CPU.check("mla_step", queries, latents, up / 6, gate, position)
    own = latents[:, : 38 if position is None else 23]
    assert_close(
        result[:, 2:3], REFERENCE.mla_step(queries[:, 2:3], own, up / 6, gate[:, 2:3], None), 1e-5
    )


def test_wrong_shapes_and_types_stop_before_a_kernel():
    with pytest.raises(ValueError, match=r"Expected the shape \[5, 9\], not \[5, 8\]"):
        CPU.ops.linear(rand(2, 9), rand(5, 8))
    with pytest.raises(TypeError, match="float64"):
        CPU.ops.rms_norm(rand(2, 8).double(), rand(8), 1e-5)


def test_an_id_of_no_expert_spoils_only_its_token():
    chosen = torch.tensor([[0], [-1], [6], [5]])
    result = CPU.ops.experts(rand(4, 64), chosen, rand(4, 1), *CPU.expert_weights(), *CAPS)
    assert result.isnan().all(1).tolist() == [False, True, True, False]
    assert result[[0, 3]].isfinite().all()


def test_a_graph_computes_on_what_its_inputs_hold_at_each_replay():
    ops, x, weight = CPU.ops, rand(1, 2, 8), rand(8, 8)
    cache, rows = torch.zeros(1, 5, 16), torch.tensor([0, 1])

    def run():
        return cache.index_copy_(1, rows, torch.cat([x + ops.linear(x, weight), x], -1))

    graph = Graph(run)
    assert not cache.any()
    x.copy_(rand(1, 2, 8))
    rows += 2
    assert graph.replay() is cache
    assert_close(cache[:, 2:4], torch.cat([x + x @ weight.T, x], -1), 1e-6)
    assert not cache[:, [0, 1, 4]].any()


@pytest.mark.parametrize("run", [torch.sigmoid, torch.Tensor.zero_, lambda x: float(x[0])])
def test_a_graph_refuses_what_it_could_not_replay(run):
    x = rand(4)
    with pytest.raises(NotImplementedError, match="cannot hold PyTorch's"):
        Graph(lambda: run(x))
    assert CPU.ops.rms_norm(torch.ones(4), torch.ones(4), 0.0).tolist() == [1] * 4
