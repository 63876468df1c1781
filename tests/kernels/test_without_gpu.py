"""The Triton kernels, interpreted and compiled. Each needs a process with its own environment."""

import json
import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import torch

import k3x_kernels
from k3x_kernels.launch import LEAST_SHARED_BYTES

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(find_spec("triton") is None, reason="Triton runs on Linux only"),
    pytest.mark.skipif(torch.cuda.is_available(), reason="the kernels run on the GPU itself"),
]


def python(*arguments, interpret):
    environment = {"TRITON_INTERPRET": str(int(interpret)), "PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(
        [sys.executable, *arguments], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-6000:]
    return done.stdout


def test_every_case_passes_in_the_interpreter():
    folder = str(Path(__file__).parent)
    options = "-q", "-p", "harness.lean_interpreter", "-k", "triton-cpu"
    report = python("-m", "pytest", folder, *options, interpret=True)
    assert " passed" in report
    assert "skipped" not in report


@pytest.fixture(scope="module")
def compiled():
    return json.loads(python("-m", "harness.compile_kernels", interpret=False))


def test_every_kernel_compiles_for_hopper(compiled):
    sources = Path(k3x_kernels.__file__).parent.rglob("triton_*.py")
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    assert {b["name"] for b in compiled["binaries"]} == set(re.findall(r"def (\w+_kernel)", text))


@pytest.mark.parametrize("capability", [80, 86, 89, 90])
def test_the_matmuls_fit_each_cards_shared_memory(compiled, capability):
    built = [b for b in compiled["binaries"] if b["capability"] == capability]
    assert {b["name"] for b in built} >= {
        b["name"] for b in compiled["binaries"] if b["has_matmul"]
    }
    assert [b for b in built if b["shared_bytes"] > b["room"]] == []


def test_the_other_kernels_fit_any_card(compiled):
    others = [b["shared_bytes"] for b in compiled["binaries"] if not b["has_matmul"]]
    assert max(others) <= LEAST_SHARED_BYTES


@pytest.mark.parametrize("kernel", ["scan_kernel", "summarise_kernel"])
def test_the_state_meets_hoppers_tensor_core_instruction(compiled, kernel):
    built = [b for b in compiled["binaries"] if (b["name"], b["capability"]) == (kernel, 90)]
    assert {b["wgmma"] for b in built} == {True}


def test_twenty_lengths_compile_no_more_than_two(compiled):
    after_two, after_twenty = compiled["counts"]
    assert after_twenty == after_two


def test_launchers_are_built_on_many_threads_but_only_one_threads_are_kept(compiled):
    made, kept = compiled["launchers"]["made"], compiled["launchers"]["kept"]
    assert set(kept) == {"MainThread"}
    assert len(made) == 2 * len(kept) and made[len(kept) :] == kept
    assert "MainThread" not in made[: len(kept)]
