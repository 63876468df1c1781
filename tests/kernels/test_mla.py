"""Absorbed attention, against a reference that rebuilds every key and value."""

import pytest
import torch
from harness.kernels import among_nans


def arguments(backend, tokens, batch=1, heads=1, own=12, shared=4, value=10, rank=40):
    return [
        backend.random(batch, 1, heads, own + shared),
        among_nans(backend.random(batch, tokens, rank + shared), 0),
        backend.random(heads * (own + value), rank) / rank**0.5,
        among_nans(backend.random(batch, 1, heads * value), -1).unflatten(-1, (heads, value)),
    ]


@pytest.mark.parametrize("tokens", [1, 64, 65, 2100])
def test_caches_from_one_token_to_several_tiles_a_program(backend, tokens):
    backend.check("mla_step", *arguments(backend, tokens), None)


def test_several_sequences_and_heads_ignore_rows_after_the_position(backend):
    queries, latents, *rest = arguments(backend, 200, batch=2, heads=2)
    latents[:, 71:] = torch.nan
    position = torch.tensor([70], device=backend.device)
    backend.check("mla_step", queries, latents, *rest, position)


@pytest.mark.parametrize(("own", "shared", "value", "rank"), [(128, 64, 128, 512), (8, 0, 8, 8)])
def test_k3s_widths_and_no_shared_key(backend, own, shared, value, rank):
    backend.check("mla_step", *arguments(backend, 20, 1, 1, own, shared, value, rank), None)


def test_scores_that_would_overflow(backend):
    queries, *rest = arguments(backend, 150)
    backend.check("mla_step", queries * 100, *rest, None, tolerance=2 * backend.tolerance)
