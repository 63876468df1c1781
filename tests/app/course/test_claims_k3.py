"""What chapters 9 to 14 say that the scaled model does, checked on the shipped weights."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from k3x import InputError
from k3x.analysis.load import load_cv
from k3x.checkpoint import reports
from k3x.config import SCALED
from k3x.toys import depth, devices
from k3x.training.initialise import initial_model
from k3x.training.recipe import Recipe
from k3x.training.trainer import Trainer
from k3x_app.authored.examples import examples
from k3x_app.course.measurements import attnres, experts, hybrid
from k3x_app.course.widgets.experts import _TWO_CATS
from k3x_app.worker import Run


@pytest.fixture(scope="module")
def story(engine):
    return engine.trace(examples()["story"].text)


def example(name):
    return Run(examples()[name].text)


def test_recall_needs_the_mla_layers_and_layer_12_most(engine, run_job):
    layers = engine.config.mla_layers
    tokens, results = run_job(hybrid.recall, [(), *((layer,) for layer in layers), layers])
    whole, *singles, none = (result.probabilities.mean() for result in results)
    without = dict(zip(layers, singles, strict=True))
    assert [tokens[i] for i in results[0].answers[:2]] == ["·paper", "·river"]
    assert (len(engine.config.kda_layers), len(layers)) == (9, 4)
    assert whole > 0.95
    assert none < 0.01
    assert min(without, key=without.get) == 12
    assert without[3] > 0.9


def test_a_state_can_be_rewound_about_four_tokens(run_job):
    _, errors, _ = run_job(hybrid.rewind, example("story"), 12)
    survived = (errors[1:, 1:] < 1).cumprod(axis=1).sum(axis=1)
    assert np.median(errors[1:, 1]) < 1e-4
    assert 3 <= np.median(survived) <= 5
    assert survived.max() < 12


def test_an_empty_text_cannot_be_rewound(run_job):
    with pytest.raises(InputError, match="nothing to undo"):
        run_job(hybrid.rewind, Run(""), 12)


def test_a_repeated_word_is_routed_alike_at_first_and_differently_at_last(engine):
    trace = engine.trace(_TWO_CATS)
    first, second = (i for i, token in enumerate(trace.tokens) if token == "·cat")
    early, late = (trace.routing(layer).experts for layer in (1, engine.config.num_layers - 1))
    assert first == 2  # the token that the figure opens on
    assert set(early[first]) == set(early[second])
    assert set(late[first]) != set(late[second])


def test_the_shared_experts_are_missed_more_than_three_routed_ones(run_job):
    settings = [(4, True), (1, True), (4, False), (16, True)]
    _, losses = run_job(experts.expert_losses, example("mixed"), settings)
    first_only, no_shared, sixteen = np.mean(losses[1:], axis=1) - losses[0].mean()
    assert first_only > 0.05
    assert 2.5 < no_shared / first_only < 3.5
    assert abs(sixteen) < 0.05


@pytest.fixture(scope="module")
def log(engine):
    return {name: np.array(value) for name, value in reports.training_curves(engine.folder).items()}


def test_the_shipped_log_is_of_the_default_recipe_whose_text_is_two_thirds_sampled(log):
    recipe = Recipe()
    progress = log["seconds"] / recipe.seconds
    rates = [recipe.rate(step - 1, done) for step, done in zip(log["step"], progress, strict=True)]
    np.testing.assert_allclose(log["learning_rate"], rates, rtol=0.01)
    np.testing.assert_array_equal(log["tokens"], log["step"] * recipe.rows * recipe.length)
    assert "SmolLM2" in recipe.teacher

    def share(*kinds):
        mixes = map(recipe.mix, progress)
        return np.mean([sum(mix[kind] for kind in kinds) / sum(mix.values()) for mix in mixes])

    assert share("sampled") == pytest.approx(2 / 3, abs=0.04)
    assert share("python", "technical", "pairs", "lists", "copies") > 0.8 * (1 - share("sampled"))


def test_the_loss_starts_at_an_even_guess_and_falls_early(engine, log):
    loss, done = log["loss"], log["tokens"] / log["tokens"][-1]
    assert loss[0] == pytest.approx(np.log(engine.config.vocab_size), abs=0.1)
    assert (loss[0] - loss[done <= 0.1][-1]) / (loss[0] - loss[-1]) > 0.8


def test_the_load_starts_even_runs_away_and_is_caught(log):
    steps, variation = log["step"], log["load_cv"]
    assert variation[0].max() < 0.25
    assert variation[steps <= 50].max() == pytest.approx(2, abs=0.15)
    assert variation[steps >= 200].mean(1).max() < 0.135


def test_training_moves_the_biases_part_of_the_way():
    recipe = Recipe(config=replace(SCALED, num_experts=8))
    batch = torch.arange(3, 68)[None]

    def biases_after_a_step(rate):
        trainer = Trainer(recipe, torch.device("cpu"))
        trainer.step(batch, rate, balance=True)
        return trainer.biases

    # Both steps aim at the same biases. How far they go follows the learning rate.
    far, near = map(biases_after_a_step, (recipe.peak_rate, recipe.peak_rate / 2))
    assert far.any()
    torch.testing.assert_close(far, 2 * near)


def test_one_text_is_far_less_even_than_a_training_batch(engine, run_job, log):
    routes = run_job(experts.routes, example("mixed")).values()
    loads = [np.bincount(chosen.ravel(), minlength=engine.config.num_experts) for chosen in routes]
    assert load_cv(np.array(loads), -1).min() > 5 * log["load_cv"][-1].max()


def test_waiting_rises_with_the_number_of_devices(engine, run_job):
    for chosen in run_job(experts.routes, example("mixed")).values():
        loads = (devices.traffic(chosen, engine.config.num_experts, n).sum(0) for n in (2, 8, 32))
        few, some, many = map(devices.waiting_share, loads)
        assert few < some < many


def test_pseudo_queries_started_at_zero(golden):
    assert not initial_model(golden.config, seed=0).output_read.query.any()


def test_one_pseudo_query_gives_each_token_its_own_weights(run_job, story):
    _, query, weights, _ = run_job(attnres.last_read, example("story"))
    sources = depth.final_sources(story)
    scores = np.exp(sources @ query / np.sqrt((sources**2).mean(-1) + story.config.eps))
    np.testing.assert_allclose(weights, scores / scores.sum(-1, keepdims=True), atol=1e-4)
    assert np.ptp(weights, axis=0).max() > 0.5


def test_the_embedding_has_half_of_the_weight_and_under_a_tenth_of_the_mix(run_job):
    *_, weights, sizes = run_job(attnres.last_read, example("story"))
    embedding, *full_blocks, _ = sizes.mean(0)
    assert min(full_blocks) > 20 * embedding
    assert weights[:, 0].mean() == pytest.approx(0.5, abs=0.07)
    assert depth.shares_of_mix(weights, sizes)[:, 0].mean() < 0.1


def test_mlps_weigh_the_embedding_most_and_late_attention_the_other_layers(story):
    def on_embedding(layer, part):
        return story.depth(layer, part)[:, 0].mean()

    assert min(on_embedding(layer, "mlp") for layer in range(13)) > 0.5
    assert max(on_embedding(layer, "attention") for layer in range(9, 13)) < 0.5
