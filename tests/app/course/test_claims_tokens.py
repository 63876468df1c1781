"""What chapters 2 to 9 say of the scaled model and our kernels, on what is shipped."""

import numpy as np
import pytest

from k3x.bench.results import recorded
from k3x.edits import ScaleDecay, SilenceHead, SilenceLayer, WipeState
from k3x_app.authored.examples import examples
from k3x_app.course.measurements import attention, kda, prediction
from k3x_app.course.widgets.attention import REPEATED
from k3x_app.course.widgets.delta_rule import REASSIGNED
from k3x_app.course.widgets.prediction import OPENING, TWO_BANKS
from k3x_app.worker import Run


def test_both_banks_are_one_token_with_one_embedding(run_job):
    labels, _, vectors = run_job(prediction.embeddings, Run(TWO_BANKS))
    river, money = (at for at, label in enumerate(labels) if label == "·bank")
    assert (vectors[river] == vectors[money]).all()


def test_a_little_bit_becomes_a_little_girl_at_the_last_layer(run_job):
    leaders = [guesses[0] for guesses in run_job(prediction.lens, Run(OPENING)).guesses]
    assert (leaders[0], leaders[-1]) == ("·bit", "·girl")
    assert "·girl" not in leaders[:-1]


def test_an_induction_head_reads_the_word_after_the_earlier_copy(run_job):
    head = run_job(attention.softmax_head, Run(REPEATED), None, [1.0])
    weights = head.rows.weights[0]
    assert head.labels[-1] == "·house"
    assert weights[-1, head.labels.index("·paper")] > 0.9
    assert run_job(prediction.next_token, Run(REPEATED), [1.0])[0][0] == "·paper"
    stripe = [row - weights[row].argmax() for row in range(len(weights))[-3:]]
    assert len(set(stripe)) == 1


def test_the_induction_head_rests_on_the_start_token_until_the_list_repeats(run_job):
    head = run_job(attention.softmax_head, Run(REPEATED), None, [1.0])
    assert head.rows.weights[0, : head.labels.index("↵"), 0].min() > 0.5


def test_the_list_is_not_continued_without_the_induction_head(run_job):
    head = run_job(attention.softmax_head, Run(REPEATED), None, [1.0])
    silenced = Run(REPEATED, [SilenceHead(head.layer, head.head)])
    names, best = run_job(prediction.next_token, silenced, [1.0])
    assert best.probabilities[0, names.index("·paper")] < best.probabilities[0, 0] / 1.5


@pytest.mark.parametrize(
    ("text", "answer"), [(REASSIGNED, "·open"), (REASSIGNED.replace("door = open\n", ""), "·shut")]
)
def test_the_door_is_known_only_with_layer_6s_correction(run_job, text, answer):
    guesses = run_job(kda.without_correction, Run(text)).guesses
    assert len(guesses) == 11
    for off, (names, probabilities) in guesses.items():
        if 6 in off:
            assert names[0] not in ("·open", "·shut")
            assert probabilities[0] < 0.1
        else:
            assert (names[0], probabilities[0] > 0.8) == (answer, True)


def test_the_door_is_not_known_without_the_softmax_layers(engine, run_job):
    edits = [SilenceLayer(layer) for layer in engine.config.mla_layers]
    assert "·open" not in run_job(prediction.next_token, Run(REASSIGNED, edits), [1.0])[0][:3]


def test_the_first_head_writes_words_and_passes_over_punctuation(run_job):
    seen = run_job(kda.without_correction, Run(REASSIGNED))
    beta, punctuation = seen.beta[:, 0], np.isin(seen.labels, ["·=", "↵"])
    assert beta[punctuation].max() < 0.2
    assert beta[~punctuation].min() > 0.3


def test_every_head_mixes_brief_and_lasting_channels(run_job):
    by_layer = run_job(kda.channel_half_lives, Run(examples()["story"].text))
    lives = np.concatenate(list(by_layer.values()))
    assert (lives.max(1) > 10 * lives.min(1)).all()
    assert (lives < 1).sum() > 10
    assert 10 < (lives > 200).sum() < lives.size / 20
    assert np.median(lives) < 4.5


def test_the_story_is_predicted_much_worse_without_forgetting(engine):
    story = examples()["story"].text
    trained, edited = (engine.trace(story, e).losses().mean() for e in ([], [ScaleDecay(0)]))
    assert edited > trained + 0.7


def test_in_the_head_on_show_the_bottom_rows_fade_and_the_top_rows_last(engine, run_job):
    text = examples()["recall"].text
    lives = run_job(kda.channel_half_lives, Run(text))
    layer, head = kda.most_divided_head(lives)
    kept = np.exp(engine.trace(text).kda(layer).log_decay[:, head, np.argsort(lives[layer][head])])
    assert kept[:, :8].mean() < 0.6
    assert kept[-1, :8].mean() < 0.6  # the token that the figure opens on
    assert kept[:, -8:].mean() > 0.97


def test_the_recorded_decode_kernels_are_both_near_the_memory_limit():
    report = recorded("h100")
    rows = {row.name: row for row in report.comparisons}
    decode, prefill = (rows[f"kda-{phase}"].speedup("graph") for phase in ("decode", "prefill"))
    limit, share = report.limits.share(rows["kda-decode"])
    assert limit == "memory"
    assert min(share, share / decode) > 0.75
    assert abs(np.log(decode)) < 0.2 < np.log(prefill)


def test_the_recorded_split_pays_and_verifying_takes_under_two_steps():
    rows = {row.name: row for row in recorded("h100").comparisons}
    assert rows["kda-split"].flops == rows["kda-prefill"].flops
    assert rows["kda-split"].speedup("graph") > 1 > rows["kda-verify"].speedup("graph") > 0.5


def test_wiping_kda_between_two_values_brings_back_the_older(engine, run_job):
    text, wipe = examples()["reassign"].text, WipeState(10)
    labels = engine.trace(text).tokens
    assert labels.index("·river") < 10 < labels.index("·winter")
    assert run_job(prediction.next_token, Run(text), [1.0])[0][0] == "·winter"
    assert run_job(prediction.next_token, Run(text, [wipe]), [1.0])[0][0] == "·river"


def test_on_a_single_question_layer_7_is_missed_more_than_layer_12(engine):
    text = examples()["recall"].text + " music"
    loss = {layer: engine.trace(text, [SilenceLayer(layer)]).losses()[-1] for layer in (7, 12)}
    assert loss[7] > loss[12] + 1
