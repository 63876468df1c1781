"""The chat variant on the Triton kernels and CUDA graphs."""

import numpy as np
import pytest
from engine.chat.test_engine import STORY, SUM, about
from engine.draft.test_replay import assert_replay_restores_the_state
from harness.kernels import needs_gpu

import k3x
from k3x import edits
from k3x.probability import softmax
from k3x.vision.tokens import pictures_in

pytestmark = needs_gpu
GREEDY = {"temperature": 0, "max_new_tokens": 80}
NO_CHANGE = edits.WipeState(4000)


@pytest.fixture(scope="module")
def cuda_chat():
    return k3x.load(variant="chat")


@pytest.mark.parametrize("applied", [(), (edits.NoDelta(), edits.WipeState(11))])
def test_replay_restores_the_state(cuda_golden, applied):
    assert_replay_restores_the_state(cuda_golden, applied, 2e-3)


def test_in_float32_drafts_change_no_greedy_token():
    exact = k3x.load(dtype="float32", variant="chat")
    for messages in SUM, STORY, about("red"):
        assert exact.chat(messages, speculate=4, **GREEDY).ids == exact.chat(messages, **GREEDY).ids


@pytest.mark.parametrize("messages", [SUM, about("red")], ids=["sum", "picture"])
def test_a_confident_reply_is_the_cpus_however_it_is_decoded(cuda_chat, messages):
    expected = k3x.load(device="cpu", variant="chat").chat(messages, **GREEDY)
    assert cuda_chat.runtime.kernels == "triton"
    cache = k3x.PrefixCache(cuda_chat)
    for options in {}, {"cache": cache}, {"speculate": 4}, {"speculate": 4, "cache": cache}:
        reply = cuda_chat.chat(messages, **GREEDY, **options)
        assert reply.ids == expected.ids, options
    assert reply.cached_tokens and len(reply.passes) < len(reply.ids)


def test_in_bfloat16_a_drafted_story_takes_the_likeliest_token_or_a_near_tie(cuda_chat):
    reply = cuda_chat.chat(STORY, speculate=4, **GREEDY)
    trace = cuda_chat.trace(cuda_chat.trace(STORY).ids + reply.ids)
    logits = trace.logits[reply.prompt_tokens - 1 : -1]
    assert (logits.max(-1) - logits[np.arange(len(logits)), reply.ids]).max() < 0.5


def test_a_trace_sees_its_picture(cuda_chat):
    red, blue = (cuda_chat.trace(about(colour)) for colour in ("red", "blue"))
    (placed,) = red.pictures
    assert not np.allclose(red.embedding[placed.start], blue.embedding[placed.start], atol=1e-3)
    expected = k3x.load(device="cpu", variant="chat").trace(about("red"))
    np.testing.assert_allclose(red.embedding, expected.embedding, atol=0.02, rtol=0.02)
    np.testing.assert_allclose(softmax(red.logits[-1]), softmax(expected.logits[-1]), atol=0.1)


def test_a_pictures_token_read_alone_is_still_the_pictures(cuda_chat):
    ids = cuda_chat.prompt_ids(about("red"))
    last = pictures_in(ids)[0].end - 1
    _, state = cuda_chat.advance(ids[:last])
    # The first MLA layer's row for that token. A wipe past the end keeps the graph out.
    alone, plain, placeholder = (
        cuda_chat.advance([token], state, applied)[1].latents[3][0, -1].float().cpu()
        for token, applied in [(ids[last], ()), (ids[last], [NO_CHANGE]), (int(ids[last]), ())]
    )
    np.testing.assert_allclose(alone, plain, atol=0.05)
    assert not np.allclose(placeholder, plain, atol=0.05)
