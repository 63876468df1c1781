"""Compile the kernels for several cards without having one, and print what was built as JSON."""

import json
import threading
from types import SimpleNamespace

import torch
import triton
from triton.backends.compiler import GPUTarget

from harness.kernels import CAPS, Backend
from k3x_kernels import launch, mxfp4
from k3x_kernels.kda import triton_prefill, triton_split, triton_verify
from k3x_kernels.moe import triton_experts

BACKEND = Backend("triton", "cpu", torch.bfloat16)
# What one program may use, by compute capability: A100; A10 and RTX 30; L4 and RTX 40; H100.
SHARED_KB = {80: 163, 86: 99, 89: 99, 90: 227}


class Card:
    """Stands in for Triton's driver."""

    utils = SimpleNamespace(
        load_binary=lambda *_: ("module", "function", 0, 0, 1024),
        get_device_properties=lambda device: {"max_shared_mem": SHARED_KB[device] * 1024},
    )

    def __init__(self, capability):
        self.capability, self.launchers = capability, []

    def launcher_cls(self, source, metadata):
        """In place of a launcher, the thread that loaded it."""
        self.launchers.append(name := threading.current_thread().name)
        return name

    def plug_in(self):
        triton.runtime.driver.set_active(self)
        triton_experts.shared_bytes = lambda device: SHARED_KB[self.capability] * 1024

    def get_current_target(self):
        return GPUTarget("cuda", self.capability, 32)

    def get_current_device(self):
        return self.capability  # Triton keeps each device's kernels apart

    def get_current_stream(self, device):
        return 0


def described(binary):
    return {
        "name": binary.name,
        "capability": binary.metadata.target.arch,
        "shared_bytes": binary.metadata.shared,
        "room": SHARED_KB[binary.metadata.target.arch] * 1024,
        "has_matmul": "tt.dot" in binary.asm["ttir"],
        "wgmma": "wgmma.mma_async" in binary.asm["ptx"],
    }


def run_scaled_model_shapes(tokens):
    ops, new, random_fp32 = BACKEND.ops, BACKEND.random, BACKEND.random_fp32
    gates, state, x = BACKEND.gates(4, 64), random_fp32(1, 4, 64, 64), new(1, tokens, 4, 64)
    inputs = new(1, tokens, 768), x, new(1, tokens, 4), random_fp32(768, 4), new(1, 3, 768)
    ops.kda(*ops.kda_inputs(*inputs, *gates)[:5], state)
    if tokens == 1:
        ops.kda_step(*inputs, gates, state, x, random_fp32(64), 1e-5)
    ops.mla_step(new(1, 1, 4, 64), new(1, tokens, 80), new(448, 64), new(1, 1, 4, 64), None)
    ops.project(x.flatten(2), random_fp32(64, 256), new(128, 256))
    ops.normed_project(x.flatten(2), random_fp32(256), 1e-5, new(256, 256), x.flatten(2))
    ops.situ_project(x.flatten(2), x.flatten(2), *CAPS, new(256, 256))
    ops.gated_norm(x, x, random_fp32(64), 1e-5)
    ops.situ(x, x, *CAPS)
    ops.normed_depth_read([x.flatten(2)] * 3, *random_fp32(3, 256), 1e-5)
    chosen = ops.route(random_fp32(tokens, 64), random_fp32(64), 4, True, 1.0)[:2]
    ops.experts(new(tokens, 128), *chosen, new(64, 192, 128), new(64, 128, 96), *CAPS)


def run_k3_shapes():
    """The kernels with a matmul, whose tiles are what fills shared memory, at their largest."""

    def empty(*shape, dtype=torch.bfloat16):
        return torch.empty(shape, dtype=dtype)

    def packed(rows, width):
        return mxfp4.Packed(*(empty(2, rows, width // n, dtype=torch.uint8) for n in (2, 32)))

    BACKEND.ops.kda(*BACKEND.kda_arguments(2, heads=96, dim=128))
    plain = empty(2, 6144, 3584), empty(2, 3584, 3072)
    for tokens, weights in (256, plain), (2, plain), (2, (packed(6144, 3584), packed(3584, 3072))):
        BACKEND.ops.experts(empty(tokens, 3584), *BACKEND.routes(tokens, 2), *weights, *CAPS)


def run_packed_in_segments(tokens):
    *inputs, state = BACKEND.kda_arguments(tokens, heads=1, dim=128)
    sequences = min(tokens, 17)
    states, bounds = state.repeat(sequences, 1, 1, 1), torch.arange(sequences + 1)
    triton_split.prefill_in_segments(*inputs, states, 32 * tokens, None, bounds)


def run_serving_matmuls():
    """Those that prefill lacks, at their largest: 16 drafts after 16 tokens fill a chunk."""
    *inputs, state = BACKEND.kda_arguments(16, heads=1, dim=128)
    v, bounds = inputs[2], torch.arange(2)
    chunks = triton_prefill.Chunks(v, v, state)  # only their types count
    triton_split.states_between_segments(v, chunks, state, False, bounds, 32)
    triton_verify.verify(inputs, inputs, bounds[:1], state)


def launchers_of_compiling_ahead():
    (card := Card(90)).plug_in()
    rehearsed = []

    def rehearsal():
        run_scaled_model_shapes(1)
        rehearsed.extend(launch._rehearsed.get())

    launch.compile_ahead(rehearsal)
    return {"made": list(card.launchers), "kept": [binary.run for binary in rehearsed]}


if __name__ == "__main__":
    launch._rehearsed.set(binaries := set())  # so that a launch only compiles
    Card(90).plug_in()
    counts = []
    for lengths in ([1, 2], [*range(3, 12), 16, 17, 31, 32, 33, 64, 512, 513, 2048]):
        for length in lengths:
            run_scaled_model_shapes(length)
            run_packed_in_segments(length)
        counts.append(len(binaries))
    for capability in SHARED_KB:
        Card(capability).plug_in()
        run_k3_shapes()
        run_serving_matmuls()
    report = {"counts": counts, "binaries": list(map(described, binaries))}
    print(json.dumps(report | {"launchers": launchers_of_compiling_ahead()}))
