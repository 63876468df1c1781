"""Many visitors who keep trying short prompts.

Each visitor submits a 128-token prompt every 15 s or so, and now and then leaves and comes back as
someone new. One of them is a real browser, and one more keeps a 2,000-prompt file running. Every
prompt is first run alone, which gives the baseline time and the answer to expect.
"""

import hashlib
import random
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
from benchmarks.load.measures import logged, passages, print_seconds, watched_memory

from tests.harness.browser import launch_chromium, settle, watched_page
from tests.harness.server import running_server
from tests.harness.visitor import Visitor, element_in, ends_run

VIEWS = ("attention", "state", "depth", "routing")
TOKENS = 128
PROMPTS = 12
PROMPTS_A_VISIT = 5
FILE_PROMPTS = 2000


@dataclass
class Trial:
    url: str
    prompts: list[str]
    interval: float
    alone: dict[tuple[str, str], bytes] = field(default_factory=dict)
    seconds: list[float] = field(default_factory=list)
    browser_seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    over: threading.Event = field(default_factory=threading.Event)

    def visits(self, rng):
        """Yields a view and its prompts, each handed out when it is due."""
        due = time.monotonic() + rng.uniform(0, self.interval)

        def paced():
            nonlocal due
            for prompt in rng.sample(self.prompts, rng.randint(1, 2 * PROMPTS_A_VISIT - 1)):
                if self.over.wait(max(0, due - time.monotonic())):
                    return
                due += self.interval * rng.uniform(0.7, 1.3)
                yield prompt

        # Arrivals are spread out too: each one costs a pass over the view's opening example.
        self.over.wait(max(0, due - time.monotonic()))
        while not self.over.is_set():
            yield rng.choice(VIEWS), paced()

    def check(self, view, prompt, blob):
        if digest(blob) != self.alone[view, prompt]:
            self.errors.append(f"/{view} differs from what the same prompt gave alone")


def digest(blob):
    return hashlib.sha256(blob).digest()


def run_alone(trial):
    seconds = []
    for view in VIEWS:
        with Visitor(trial.url) as visitor:
            visitor.open(f"/{view}")
            for prompt in trial.prompts:
                started = time.monotonic()
                trial.alone[view, prompt] = digest(visitor.type(prompt).figure(view))
                seconds.append(time.monotonic() - started)
    assert len(set(trial.alone.values())) == len(trial.alone), "Prompts should differ in result."
    return seconds


def socket_visitor(trial, seed):
    for view, prompts in trial.visits(random.Random(seed)):
        with Visitor(trial.url) as visitor:
            visitor.open(f"/{view}")
            for prompt in prompts:
                started = time.monotonic()
                blob = visitor.type(prompt).figure(view)
                trial.seconds.append(time.monotonic() - started)
                trial.check(view, prompt, blob)


def browser_visitor(trial, seed):
    figures, earlier = {}, {}

    def note_figure(frame):
        figure = element_in(frame, earlier).bidi_component
        figures[figure.component_name] = figure.bytes

    with launch_chromium() as browser:
        page = watched_page(browser, trial.url)
        page.on("websocket", lambda socket: socket.on("framereceived", note_figure))
        shown = None  # the browser keeps its prompt between visits, and a repeat draws nothing
        for view, prompts in trial.visits(random.Random(seed)):
            page.goto(f"{trial.url}/{view}")
            drawn = page.locator(f"[data-figure={view}][data-ready]")
            drawn.wait_for()
            settle(page)
            for prompt in prompts:
                if prompt == shown:
                    continue
                page.get_by_label("Prompt", exact=True).fill(shown := prompt)
                drawn.evaluate("figure => figure.removeAttribute('data-ready')")
                started = time.monotonic()
                page.keyboard.press("Control+Enter")
                drawn.wait_for()
                trial.browser_seconds.append(time.monotonic() - started)
                settle(page)
                trial.check(view, prompt, figures[f"k3x-{view}"])
        trial.errors += page.problems


def file_visitor(trial, prompts):
    """Keeps the file running until the trial is over. Returns how many prompts it got through."""
    table = "prompt\n" + "".join(f'"{prompt}"\n' for prompt in prompts)
    finished = done = 0
    with Visitor(trial.url) as visitor:
        visitor.open("/prompts?workload=own").upload("large.csv", table.encode()).press("Run all")
        while not trial.over.is_set():
            message = visitor.receive()
            if count := re.search(r"([\d,]+) of", message.delta.new_element.progress.text):
                done = int(count[1].replace(",", ""))
            elif ends_run(message):
                finished, done = finished + len(prompts), 0
                visitor.press("Run all")
    return finished + done


def report(trial, alone, memory, file_prompts):
    """Prints the figures, and returns what went wrong."""
    everyone = trial.seconds + trial.browser_seconds
    print_seconds(
        "Seconds from prompt to figure",
        {
            "One visitor alone": alone,
            "Under load, all visitors": everyone,
            "Under load, the browser, until drawn": trial.browser_seconds,
        },
    )
    fifths = [part.mean() for part in np.array_split(memory, 5)]
    print(f"\nMemory by fifths of the run: {', '.join(f'{x:,.0f}' for x in fifths)} MB")
    print(f"Peak memory: {max(memory):,.0f} MB\nPrompts of the file run: {file_prompts:,}\n")
    if not (file_prompts and trial.browser_seconds):
        trial.errors.append("The file or the browser never got a turn.")
    return trial.errors


def run(args):
    visitors_wanted = args.visitors or 30
    texts = passages(FILE_PROMPTS, TOKENS)
    with running_server("--device", "cpu") as server:
        trial = Trial(server.url, texts[:: FILE_PROMPTS // PROMPTS][:PROMPTS], args.interval)
        alone = run_alone(trial)
        with ThreadPoolExecutor(visitors_wanted + 1) as pool:
            file = pool.submit(file_visitor, trial, texts)
            visitors = [pool.submit(browser_visitor, trial, 0)]
            visitors += [pool.submit(socket_visitor, trial, n) for n in range(1, visitors_wanted)]
            try:
                with watched_memory(server) as memory:
                    time.sleep(args.seconds)
            finally:
                trial.over.set()
        trial.errors += [repr(v.exception()) for v in [file, *visitors] if v.exception()]
        trial.errors += logged(server)
    return report(trial, alone, memory, 0 if file.exception() else file.result())
