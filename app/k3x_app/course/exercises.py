"""A chapter's exercise as text. The reader's code runs on their own machine, never here."""

from functools import cache

from k3x.exercises import EXERCISES
from k3x.exercises.exercise import Exercise
from k3x_app.course.markup import box, heading

ANCHOR = "write-it-yourself"


@cache  # reading an exercise's source takes milliseconds
def exercise_section(slug: str) -> tuple[str, ...]:
    """Nothing, for a chapter that has no exercise."""
    own = [each for each in EXERCISES.values() if each.chapter == slug]
    return tuple(part for each in own for part in _task(each))


def _task(exercise: Exercise) -> list[str]:
    def fold(summary: str, language: str, text: str) -> str:
        fence = f"```{language}\n{text.rstrip()}\n```"
        return box("details", "k3-reveal k3-step", f"<summary>{summary}</summary>", fence)

    hints = [
        box("details", "k3-reveal k3-step", f"<summary>Hint {number}</summary>", hint)
        for number, hint in enumerate(exercise.hints, 1)
    ]
    return [
        heading(2, ANCHOR, "Write it yourself"),
        f"**{exercise.title}** takes a few lines of NumPy. With the K3 Explainer installed on your "
        f"own machine, the first command writes the task to `{exercise.file}`. The second compares "
        "your function with the real model, names the mistake if it is a common one, and then runs "
        "the model with your function inside.",
        f"```sh\nk3x exercise start {exercise.name}\nk3x exercise check {exercise.name}\n```",
        fold("The task", "python", exercise.starter),
        *hints,
        fold("A solution", "python", exercise.solved),
    ]
