"""Patching, silencing and attribution on the Triton kernels, against the CPU's."""

import numpy as np
import pytest
from engine.patching.test_patching import ANSWER, CLEAN, CORRUPTED, RIVAL
from harness.kernels import needs_gpu

pytestmark = needs_gpu
CLOSE = {"atol": 1e-3, "rtol": 0}
PARTS = ["attention", "mlp", "head", "expert", "state", "latents"]


@pytest.mark.parametrize("options", [{}, {"by_position": True}, {"exact": 2}], ids=str)
def test_patching(golden, cuda_golden, options):
    for by in PARTS:
        expected, found = (
            engine.patch(CLEAN, CORRUPTED, ANSWER, by, rival=RIVAL, **options).change
            for engine in (golden, cuda_golden)
        )
        np.testing.assert_allclose(found, expected, err_msg=by, **CLOSE)


def test_silencing(golden, cuda_golden):
    for by in PARTS[:4]:
        expected, found = (e.silence(CLEAN, ANSWER, by).logprob for e in (golden, cuda_golden))
        np.testing.assert_allclose(found, expected, err_msg=by, **CLOSE)


def test_attribution(golden, cuda_golden):
    expected, found = (engine.attribute(CLEAN, ANSWER) for engine in (golden, cuda_golden))
    np.testing.assert_allclose(found.heads, expected.heads, **CLOSE)


def test_in_bfloat16_the_same_head_carries_a_recalled_word(engine, cuda_engine):
    text = "The secret word is {}. Remember it well. The secret word is"
    pair = text.format("music"), text.format("water")
    expected, found = (e.patch(*pair, " music", "head").change for e in (engine, cuda_engine))
    assert np.nanargmax(found) == np.nanargmax(expected)
