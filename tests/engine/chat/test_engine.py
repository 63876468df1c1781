import copy
import io
import json
import pickle

import numpy as np
import pytest
from PIL import Image, ImageDraw
from safetensors.numpy import load, save

import k3x
from k3x import edits
from k3x.chat.tools import CALCULATOR

SUM = [{"role": "user", "content": "What is 27 + 15 + 8?"}]
STORY = [{"role": "user", "content": "Tell me a story about a fox."}]


def about(colour, question="What colour is the circle?"):
    image = Image.new("RGB", (400, 300), "white")
    ImageDraw.Draw(image).circle((100, 90), 60, colour)
    parts = [{"type": "image", "image": image}, {"type": "text", "text": question}]
    return [{"role": "user", "content": parts}]


def saved(trace):
    trace.save(file := io.BytesIO())
    return file.getvalue()


def description(data):
    return json.loads(load(data)["k3x.trace"].tobytes())


def test_the_variant_shares_the_bases_experts(engine, chat):
    assert chat.model.moe(5).expert_down is engine.model.moe(5).expert_down
    assert (engine.variant, chat.variant) == ("base", "chat")


@pytest.mark.parametrize("messages", [SUM, STORY, about("red")], ids=["sum", "story", "picture"])
def test_greedy_replies_are_the_same_with_drafts_and_with_a_cache(chat, messages):
    options = {"temperature": 0, "max_new_tokens": 45}
    plain, cache = chat.chat(messages, **options), k3x.PrefixCache(chat)
    cold, warm = (chat.chat(messages, speculate=4, cache=cache, **options) for _ in range(2))
    assert plain.ids == cold.ids == warm.ids == [t for step in warm.passes for t in step.ids]
    assert cold.passes == warm.passes
    assert (cold.cached_tokens, warm.cached_tokens) == (0, (plain.prompt_tokens - 1) // 16 * 16)


@pytest.mark.parametrize("messages", [SUM, STORY], ids=["sum", "story"])
def test_a_seed_gives_the_same_reply_with_drafts_as_without(chat, messages):
    plain, drafted = (chat.chat(messages, seed=5, speculate=n, max_new_tokens=45) for n in (0, 4))
    assert drafted.ids == plain.ids and len(drafted.passes) < len(plain.passes)


def test_a_reply_streams_and_a_seed_repeats_it(chat):
    options = {"seed": 3, "speculate": 3, "max_new_tokens": 20}
    *growing, last = chat.chat_stream(STORY, **options)
    assert last == chat.chat(STORY, **options)
    assert (len(last.ids), last.finish_reason) == (20, "length") and "20 tokens" in last.problem
    assert all(r.finish_reason is None and r.ids == last.ids[: len(r.ids)] for r in growing)


def test_a_trace_predicts_the_replys_first_token(chat):
    options = {"effort": "low", "tools": [CALCULATOR], "edits": [edits.SilenceHead(3, 0)]}
    trace = chat.trace(about("red"), **options)
    reply = chat.chat(about("red"), temperature=0, max_new_tokens=1, **options)
    assert (len(trace.ids), [trace.logits[-1].argmax()]) == (reply.prompt_tokens, reply.ids)


def test_a_trace_and_its_file_know_the_variant_and_the_picture(engine, chat):
    trace = chat.trace(about("red"))
    (placed,) = trace.pictures
    assert (placed.grid, placed.end - placed.start) == ((4, 5), 20)
    assert trace.tokens[placed.start + 6] == "▦1,1"
    other = chat.trace(about("blue"))
    assert np.array_equal(trace.embedding[: placed.start], other.embedding[: placed.start])
    assert not np.allclose(trace.embedding[placed.start], other.embedding[placed.start])

    opened = k3x.load_trace(io.BytesIO(saved(trace)))
    assert (opened.variant, opened.tokens) == ("chat", trace.tokens)
    assert opened.ids == trace.ids == pickle.loads(pickle.dumps(trace.ids)) != other.ids
    assert np.array_equal(chat.trace(opened.ids).logits[-1], trace.logits[-1])
    assert description(saved(trace))["version"] == 2
    assert description(saved(engine.trace("Hello")))["version"] == 1


@pytest.mark.parametrize(
    "damage", [{"variant": "other"}, {"pictures": []}, {"pictures": [{"start": 0, "end": 99}]}]
)
def test_a_damaged_trace_of_a_picture_is_refused(chat, damage):
    data = saved(chat.trace(about("red")))
    text = json.dumps(description(data) | damage).encode()
    with pytest.raises(k3x.InputError, match="damaged"):
        k3x.load_trace(io.BytesIO(save(load(data) | {"k3x.trace": np.frombuffer(text, np.uint8)})))


def test_the_cache_tells_pictures_apart_and_resumes_inside_one(chat):
    cache, trace = k3x.PrefixCache(chat, block_size=4), chat.trace(about("blue"))
    (placed,) = trace.pictures
    cache.run(about("red"))
    assert cache.stored(about("blue"))[0] == placed.start
    cache.run(trace.ids[: placed.start + 10])
    result = cache.run(about("blue"))
    assert placed.start < result.hit_tokens < placed.end
    np.testing.assert_allclose(result.logits, trace.logits[-1], atol=1e-3)


@pytest.mark.parametrize(
    ("messages", "options", "cause"),
    [
        ([*SUM, {"role": "tool", "content": "5"}], {}, "Message 2.*no call"),
        ([*SUM, {"role": "user", "content": "1 " * 5000}], {}, "Message 2.*4,096"),
        ([{"role": "user", "content": [{"type": "image", "image": b"?"}]}], {}, "Message 1.*PNG"),
        (SUM, {"effort": "medium"}, "medium"),
        (SUM, {"speculate": 8}, "0 to 7"),
        (SUM, {"cache": {}}, "PrefixCache"),
        ("Hello", {}, "list"),
    ],
)
def test_bad_input_is_refused_before_streaming(chat, messages, options, cause):
    before = copy.deepcopy(messages)
    with pytest.raises(k3x.InputError, match=cause):
        chat.chat_stream(messages, **options)
    assert messages == before


def test_the_base_points_to_the_variant(engine):
    for call in engine.chat, engine.trace:
        with pytest.raises(k3x.InputError, match='variant="chat"'):
            call(SUM)
    with pytest.raises(k3x.InputError, match="base or chat"):
        k3x.load(variant="instruct")
