import copy
import json
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch

import k3x
from k3x.chat.format import Conversation, Message, encode
from k3x.chat.weights import FILE, new_variant, with_difference, write_variant
from k3x.checkpoint import reports
from k3x.checkpoint.settings import read_config
from k3x.checkpoint.tensors import read_model
from k3x.evaluation.held_out import pieces
from k3x.post_training import attempts, showcase
from k3x.post_training.batches import ENGLISH, Supply
from k3x.post_training.data.dialogue import Problem
from k3x.post_training.keeper import Keeper
from k3x.post_training.learner import Learner
from k3x.post_training.policy import Policy
from k3x.post_training.recipe import ChatRecipe
from k3x.post_training.rollouts import Roller, Rollout, log_probabilities
from k3x.vision.picture import Picture
from k3x_app.cli import main

RECIPE = ChatRecipe(rows=4, length=256, rounds=1, rollouts=8, policy_rate=0.02)
ANSWER = Message("assistant", ("The sum is 5.",))
PROBLEM = Problem("sum", Conversation([Message("user", ("2 + 3",))]), ANSWER)


@pytest.fixture
def policy(tiny_base, tmp_path):
    """Its rollouts are scripted: by turns a short right one and a long right one."""
    (tmp_path / ENGLISH).write_text(json.dumps(pieces("sampled")[:3]), encoding="utf-8")
    torch.manual_seed(0)
    learner = Learner(tiny_base, RECIPE, torch.device("cpu"))

    def sample(prompts, _):
        pair = both(learner)
        return [Rollout(prompt.ids, pair[i % 2].reply) for i, prompt in enumerate(prompts)]

    supply = Supply(tmp_path, learner.variant.tokenizer, RECIPE, workers=0)
    return Policy(learner, SimpleNamespace(sample=sample, capacity=256), supply)


def both(learner):
    tokenizer, rollouts = learner.variant.tokenizer, []
    prompt = encode(PROBLEM.conversation, tokenizer).ids
    for thinking in "Quick.", "Let me see now, slowly and with care.":
        messages = [*PROBLEM.conversation.messages, ANSWER._replace(reasoning=thinking)]
        ids = encode(Conversation(messages), tokenizer, prefix=False).ids
        rollouts.append(Rollout(prompt, ids[len(prompt) :]))
    return rollouts


def preference(learner):
    """For the short thought over the long, by their first tokens."""
    short, long = log_probabilities(learner.variant.model, both(learner))
    return float(short[0] - long[0])


def test_the_length_rule_punishes_a_right_answer_that_thought_too_long(policy):
    before, start = preference(policy.learner), policy.learner.snapshot()
    (generous,) = policy.specialise("max", [(PROBLEM, 20)])
    assert (generous["reward"], preference(policy.learner)) == (1, before)
    (strict,) = policy.specialise("low", [(PROBLEM, 20)])
    assert strict["sample"]["effort"] == "low"
    assert [each["reward"] for each in strict["sample"]["rollouts"]] == [1, -1] * 4
    assert preference(policy.learner) > before + 0.3
    policy.learner.restore(start)
    assert preference(policy.learner) == before


def test_mopd_moves_the_student_towards_its_teachers(policy):
    learner, start = policy.learner, policy.learner.snapshot()
    list(policy.specialise("low", [(PROBLEM, 20)]))
    teacher = copy.deepcopy(learner.variant.model)
    learner.restore(start)
    before = preference(learner)
    first = next(policy.distil(dict.fromkeys(["low", "high", "max"], teacher)))
    assert max(map(abs, first["sample"]["rewards"])) <= RECIPE.reward_clip
    assert preference(learner) > before + 0.3


def test_the_stored_weights_are_those_that_trained(policy, tiny_base, tmp_path):
    learner = policy.learner
    batch = next(policy.supply.batches("SFT", [False]))
    losses = [float(learner.step(batch, 0.01)[0]) for _ in range(4)]
    assert losses[-1] < losses[0] - 0.3
    write_variant(learner.exported(), tiny_base, tmp_path / FILE)
    base = read_model(tiny_base, read_config(tiny_base), torch.float32)
    stored = with_difference(base, tmp_path / FILE).model
    for name, weight in learner.variant.model.named_parameters():
        assert torch.allclose(stored.get_parameter(name), weight, atol=5e-5), name


def test_rollouts_of_uneven_prompts_follow_the_engines_greedy_replies(chat):
    picture = Picture(torch.full((56, 84, 3), 255, dtype=torch.uint8).numpy())
    texts = ["add 2 and 2", [{"type": "image", "image": picture}]]
    conversations = [[{"role": "user", "content": text}] for text in texts]
    sharp = copy.copy(chat.model)
    sharp.logits = lambda hidden: 1000 * chat.model.logits(hidden)
    prompts = [chat.encode_chat(each) for each in conversations]
    rollouts = Roller(sharp, chat.tower, 2, 96).sample(prompts, 24)
    for conversation, rollout in zip(conversations, rollouts, strict=True):
        expected = chat.chat(conversation, temperature=0, max_new_tokens=24)
        assert rollout.reply == list(expected.ids)


def test_a_run_makes_a_variant_that_loads_and_resumes(tiny_base, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(attempts, "REPLY_TOKENS", 2)
    monkeypatch.setattr(showcase, "EFFORTS", ("low",))
    monkeypatch.setattr(showcase, "held_out", lambda skill, *_: [replace(PROBLEM, skill=skill)])
    sizes = {"steps": 2, "rows": 2, "length": 256, "rounds": 1, "rollouts": 8}
    sizes |= {"tower-steps": 1, "draft-steps": 1, "english-samples": 2}
    command = ["train", str(tmp_path), "--variant", "chat", "--base", str(tiny_base)]
    command += ["--device", "cpu", *(f"--{flag}={size}" for flag, size in sizes.items())]
    assert not main(command)
    folder = tmp_path / "model"
    record = reports.chat_training(folder)
    assert list(record["models"]) == ["sft", "max", "high", "low", "student"]
    assert record["sft"]["step"] == record["draft"]["step"] == [1, 2]
    reply = k3x.load(folder, "cpu", variant="chat").chat(
        [{"role": "user", "content": "hi"}], speculate=2, max_new_tokens=3, seed=0
    )
    assert len(reply.ids) == 3

    del record["draft"], record["student"]
    reports.write(folder / reports.CHAT_TRAINING, record)
    capsys.readouterr()
    assert not main(command)
    printed = capsys.readouterr().out
    assert "MOPD" in printed and "SFT" not in printed and "RL at" not in printed


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--rounds", "3"], "--rounds is only for --variant chat"),
        (["--variant", "chat", "--stop-at", "3"], "--stop-at is only for --variant base"),
        (["--variant", "chat", "--length", "64"], "at least 2 rows of 256"),
        (["--variant", "chat", "--rollouts", "9"], "multiple of 8"),
    ],
)
def test_an_option_that_does_not_fit_is_refused(tmp_path, capsys, options, words):
    assert main(["train", str(tmp_path), *options]) == 2
    assert words in capsys.readouterr().err


def test_english_is_the_bases_distribution_except_where_the_base_spells_otherwise(tiny_base):
    variant, base = new_variant(tiny_base), k3x.load(tiny_base, "cpu")
    ids = variant.tokenizer.encode("She has 7")
    targets = Keeper(variant).targets(torch.tensor([ids]))[0]
    assert variant.tokenizer.decode(ids[-1:]) == "7" and targets[-1, ids[-1]] == 1
    expected = torch.from_numpy(base.advance(ids[:1])[0]).softmax(-1)
    assert torch.allclose(targets[0, : len(expected)], expected, atol=1e-5)
    assert not targets[0, len(expected) :].any()
