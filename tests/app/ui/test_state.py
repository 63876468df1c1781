from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from k3x_app.ui import state


def test_visitors_wait_for_their_tokens_side_by_side_and_only_once(monkeypatch):
    both_are_waiting, asked = Barrier(2, timeout=30), []

    def tokens_of(text):
        asked.append(text)
        both_are_waiting.wait()
        return tuple(text.encode())

    monkeypatch.setattr(state, "tokens_of", tokens_of)
    prompts = [state.Prompt("a"), state.Prompt("b")]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda prompt: prompt.ids, prompts)) == [(97,), (98,)]
    assert [prompt.ids for prompt in prompts] == [(97,), (98,)]
    assert sorted(asked) == ["a", "b"]
