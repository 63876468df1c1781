"""The chat variant on its own tasks, with drafts and without."""

import time

from k3x.bench.results import Figure
from k3x.chat.engine import ChatEngine
from k3x.engine import Engine
from k3x.evaluation.chat import requests_to_draft

DRAFTS, PROBLEMS_A_SKILL = 4, 12


def drafting(base: Engine, temperature: float) -> Figure:
    chat = ChatEngine(base)
    requests = requests_to_draft(chat, PROBLEMS_A_SKILL)
    for _ in range(2):  # the first round records the graphs
        tokens, seconds = {0: 0, DRAFTS: 0}, {0: 0.0, DRAFTS: 0.0}
        for seed, messages in enumerate(requests):
            for drafts in tokens:
                replies = chat.chat_stream(messages, "max", None, temperature, seed, drafts)
                next(reply for reply in replies if reply.ids)  # the prompt's pass is not timed
                start = time.perf_counter()
                tokens[drafts] += sum(len(reply.passes[-1].ids) for reply in replies)
                seconds[drafts] += time.perf_counter() - start
    plain, drafted = (tokens[drafts] / seconds[drafts] for drafts in tokens)
    name = "drafting" if temperature else "drafting-greedy"
    title = f"Drafting {DRAFTS} tokens at temperature {temperature:g}, against not drafting"
    detail = f"{drafted:.0f} against {plain:.0f} tokens/s, over {len(requests)} chat replies"
    return Figure(name, title, drafted / plain, "× as fast", detail, False)
