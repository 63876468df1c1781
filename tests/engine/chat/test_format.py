import copy
import json
from random import Random
from types import SimpleNamespace

import pytest

from k3x import InputError
from k3x.chat.format import ChatTokenizer, Conversation, encode, parse_reply, read_conversation
from k3x.chat.format.layout import Special, lay_out
from k3x.chat.tools import CALCULATOR, calculate, look_up, run_call
from k3x.checkpoint import SHIPPED
from k3x.tokenizer import Tokenizer

BASE = Tokenizer.from_folder(SHIPPED, 1)
TOKENIZER = ChatTokenizer.extending(BASE)
USER = {"role": "user", "content": "What is 2 + 3?"}


def call(name, call_id, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments, ensure_ascii=False)}
    return {"id": call_id, "type": "function", "function": function}


CALLING = {
    "role": "assistant",
    "content": "你好",
    "reasoning_content": "Use the tool.",
    "tool_calls": [
        call("add", "call_1", a=2, b=[1.5, None]),
        call('say "&"', "call_2", text='a "b"\n', loud=True),
    ],
}


def result(call_id, text="5"):
    return {"role": "tool", "tool_call_id": call_id, "content": text}


def spelled(ids):
    signs = {Special.OPEN: "<", Special.CLOSE: "</", Special.SEP: ">", Special.END_OF_MESSAGE: "¶"}
    names = {
        token: signs.get(special, special.name) for special, token in TOKENIZER.special.items()
    }
    return "".join(names.get(token) or TOKENIZER.decode([token]) for token in ids)


def written(message):
    encoded = encode(read_conversation([USER, message]), TOKENIZER, prefix=False)
    return [token for token, learned in zip(encoded.ids, encoded.mask, strict=True) if learned]


def test_a_conversation_is_laid_out_in_k3s_order():
    reply = {"role": "assistant", "reasoning_content": "Hm", "tool_calls": [call("f", "x", a=2)]}
    conversation = read_conversation([USER, reply, result("x")], [CALCULATOR], "low")
    encoded = encode(conversation, TOKENIZER)
    texts = [spelled(encoded.ids[span.start : span.end]) for span in encoded.spans]
    assert texts[0].startswith('<message role="system" type="tool-declare">')
    assert '[{"function":{"description":' in texts[0]
    assert texts[1:] == [
        '<message role="system" type="thinking-effort">Effort: low</message>¶',
        '<message role="user">What is 2 + 3?</message>¶',
        '<message role="assistant"><think>Hm</think><response></response><tools>'
        '<call tool="f" index="1"><argument key="a" type="number">2</argument></call></tools>'
        "</message>¶",
        '<message role="tool" tool="f" index="1">5</message>¶',
        '<message role="assistant"><think>',
    ]
    assert [span.message for span in encoded.spans] == [None, None, 0, 1, 2, None]
    assert spelled(written(reply)) == texts[3].removeprefix(texts[5])


def test_results_follow_their_calls_and_options_follow_the_history():
    messages = read_conversation([USER, CALLING, result("call_2"), result("call_1")]).messages
    blocks = list(lay_out(Conversation(messages, (), None, {"tool_choice": "none"})))
    assert [block.message for block in blocks] == [0, 1, 3, 2, None, None]
    assert [block.kind for block in blocks[-2:]] == ["option", "prefix"]
    assert not any("think" in block.segments for block in blocks)


def test_text_that_spells_a_special_token_stays_text():
    text = "".join(special.value for special in Special)
    ids = TOKENIZER.text_ids(text)
    assert not set(ids) & set(TOKENIZER.special.values())
    assert TOKENIZER.decode(ids) == text
    assert parse_reply(written({"role": "assistant", "content": text}), TOKENIZER).content == text


def test_the_tokenizer_keeps_the_bases_ids_and_splits_digits():
    assert TOKENIZER.encode("The door is red.") == BASE.encode("The door is red.")
    assert TOKENIZER.labels(TOKENIZER.text_ids("385")) == ["3", "8", "5"]
    assert len(TOKENIZER.text_ids("assistant")) == 1


def test_a_picture_takes_a_pad_for_each_vector():
    picture = SimpleNamespace(size=(56, 28), tokens=2)
    message = {"role": "user", "content": [{"type": "image", "image": "a.png"}]}
    encoded = encode(read_conversation([message], read_picture=lambda _: picture), TOKENIZER)
    ((start, found),) = encoded.pictures
    assert found is picture
    assert spelled(encoded.ids[start - 1 : start + 3]) == "MEDIA_CONTENTMEDIA_PADMEDIA_PADMEDIA_END"
    assert "MEDIA_BEGINimage 56x28" in spelled(encoded.ids)


def test_a_reply_reads_back_whole_and_while_it_streams():
    ids = written(CALLING)
    reply = parse_reply(ids, TOKENIZER)
    assert reply.finished and reply.message() == CALLING
    assert reply.thinking_tokens == len(TOKENIZER.text_ids("Use the tool."))
    for count in range(len(ids)):
        so_far = parse_reply(ids[:count], TOKENIZER)
        assert (so_far.finished, so_far.fault) == (False, None)
        assert reply.content.startswith(so_far.content)
        assert so_far.channels == reply.channels[:count]


def test_a_reply_that_lacks_any_special_token_is_not_finished():
    ids = written(CALLING)
    for at, token in enumerate(ids):
        if token in TOKENIZER.special.values():
            assert not parse_reply(ids[:at] + ids[at + 1 :], TOKENIZER).finished
    random = Random(0)
    for _ in range(200):
        assert parse_reply(random.sample(ids, len(ids)), TOKENIZER).fault


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ("hi", "expected a role"),
        ({"role": "robot", "content": "hi"}, "not 'robot'"),
        ({"role": "user"}, "no content"),
        ({"role": "user", "content": 5}, "must be text"),
        ({"role": "user", "content": "\ud800"}, "Unicode"),
        ({"role": "user", "content": [{"type": "image_url", "image_url": "x"}]}, "No URL"),
        ({"role": "assistant", "tool_calls": [{}]}, "needs a function"),
        (result("x"), "no call with the id 'x'"),
        ({"role": "user", "content": "word " * 200}, "limit of 100 tokens"),
    ],
)
def test_an_error_names_the_message_and_keeps_the_conversation(second, words):
    messages = [USER, second]
    before = copy.deepcopy(messages)
    with pytest.raises(InputError, match=f"^Message 2.*{words}"):
        encode(read_conversation(messages), TOKENIZER, limit=100)
    assert messages == before


def test_a_bad_effort_tool_or_missing_result_is_refused():
    with pytest.raises(InputError, match="low, high or max, not 'medium'"):
        read_conversation([USER], effort="medium")
    with pytest.raises(InputError, match="Tool 2 needs"):
        read_conversation([USER], [CALCULATOR, {"name": "f"}])
    with pytest.raises(InputError, match=r"Message 3: the call of add .* no result"):
        read_conversation([USER, CALLING, USER])


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1 + 0.2", "0.3"),
        ("(2 + 3) × 20", "100"),
        ("-2 / 3", "-0.6667"),
        ("007 - 7", "0"),
        ("-1 / 70000", "-0.0000143"),
    ],
)
def test_the_calculator_is_exact(expression, value):
    assert calculate(expression) == value


@pytest.mark.parametrize("text", ["9**9**9", "__import__('os')", "1/0", "(" * 199, "", "..."])
def test_the_calculator_takes_nothing_but_arithmetic(text):
    assert calculate(text).startswith("Error: ")


def test_a_call_is_answered_by_a_message():
    assert run_call(call("lookup", "x", key="france's capital")) == result("x", "Paris")
    assert look_up("capital of Atlantis") == "No entry."
    assert run_call(call("lookup", "x", query=1))["content"] == "Error: wrong arguments."
    assert run_call(call("shell", "x"))["content"] == "Error: no such tool."
