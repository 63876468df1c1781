import json
import re
from itertools import islice
from random import Random

import pytest

from k3x.chat.format import ChatTokenizer, encode, parse_reply
from k3x.chat.format.layout import Special
from k3x.chat.tools import calculate
from k3x.checkpoint import SHIPPED
from k3x.evaluation.held_out import pieces
from k3x.post_training.batches import ENGLISH, Source
from k3x.post_training.data.dialogue import Dialogue, held_out
from k3x.post_training.data.lexicon import Lexicon
from k3x.post_training.data.phrasing import HELD_OUT_EVERY, sections, wordings
from k3x.post_training.recipe import REPLY_TOKENS, ChatRecipe
from k3x.tokenizer import Tokenizer

TOKENIZER = ChatTokenizer.extending(Tokenizer.from_folder(SHIPPED, 1))
LEXICON = Lexicon.of(TOKENIZER, pieces("sampled")[:10])


def written(problem):
    """The ids of the reply that the problem expects."""
    prompt = encode(problem.conversation, TOKENIZER).ids
    problem.conversation.messages.append(problem.expected)
    return encode(problem.conversation, TOKENIZER, prefix=False).ids[len(prompt) :]


@pytest.mark.parametrize(
    "section",
    ["sum", "expression", "links", "link question", "tell", "ask", "look up", "property", "beyond"],
)
def test_a_measured_skill_has_wordings_that_training_never_sees(section):
    kept, trained = wordings(section, True), wordings(section, False)
    assert len(kept) == len(sections()[section]) // HELD_OUT_EVERY > 0
    assert not set(kept) & set(trained)


def test_conversations_have_no_blank_or_choice_left_and_their_arithmetic_is_right():
    random, skills = Random(0), set()
    for _ in range(150):
        dialogue = Dialogue.for_training(random, LEXICON)
        skills |= {dialogue.add().skill for _ in range(5)}
        for message in dialogue.messages:
            text = "".join(part for part in message.parts if isinstance(part, str))
            assert not re.search(r"\{[a-z ]+\}|\|", text)
            for expression, result in re.findall(r"(\d+ \+ \d+) = (\d+)", message.reasoning):
                assert calculate(expression) == result
    assert skills >= {"sum", "links", "tool", "tell", "recall", "story", "beyond", "colour"}


@pytest.mark.parametrize(
    "skill", ["sum", "links", "call", "result", "recall", "story", "beyond", "place"]
)
def test_a_problem_is_solved_by_its_own_reply_and_seldom_by_anothers(skill):
    problems = list(islice(held_out(skill, LEXICON), 12))
    ids = [written(problem) for problem in problems]
    replies = [parse_reply(each, TOKENIZER) for each in ids]
    assert max(map(len, ids)) <= REPLY_TOKENS
    assert all(p.is_solved_by(reply) for p, reply in zip(problems, replies, strict=True))
    assert not problems[0].is_solved_by(parse_reply(ids[0][:-1], TOKENIZER))
    other = next(held_out("sum" if skill == "beyond" else "beyond", LEXICON))
    assert not any(p.is_solved_by(parse_reply(written(other), TOKENIZER)) for p in problems[:1])
    if skill != "beyond":
        assert sum(p.is_solved_by(r) for p, r in zip(problems[1:], replies, strict=False)) < 6


def test_a_batch_puts_pictures_on_their_pads_and_learns_only_replies(tmp_path):
    (tmp_path / ENGLISH).write_text(json.dumps(pieces("sampled")[:3]), encoding="utf-8")
    source = Source(tmp_path, TOKENIZER.definition, 1, ChatRecipe(rows=16))
    for long in False, True:
        batch = source.batch("a", long)
        inputs, targets = batch.ids[:, :-1].flatten(), batch.ids[:, 1:].flatten()
        (pads,) = (inputs == TOKENIZER.special[Special.MEDIA_PAD]).nonzero()
        assert batch.weights.size == 16 * 512
        assert batch.places[batch.places < inputs.size].tolist() == pads.tolist() != []
        learned = TOKENIZER.decode(targets[batch.weights.flatten() == 1].tolist())
        assert "Just talk." in learned and "role=" not in learned
