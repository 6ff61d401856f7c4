"""Which of a task's examples a prompt shows. A template may leave any of them out, and then they are hidden."""

from collections.abc import Callable

from gauntlet_workers.contract import Case
from gauntlet_workers.grading.compare import render
from orchestrator.generation.config import Generation, ModelEntry
from orchestrator.generation.prompts import messages_for
from orchestrator.suites.examples import examples
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

_MARK = "gauntlet0mark"


def shown_examples(generation: Generation, entry: ModelEntry, suite: Suite, task: Task) -> list[Case]:
    """Those whose every part is in the prompt."""

    def prompt(of: Task) -> str:
        return "\n".join(message["content"] for message in messages_for(generation, entry, suite, of))

    real, listed = prompt(task), examples(task)
    shown = [case for place, case in enumerate(task.examples) if _shows(prompt, real, task, place)]
    if _holds(real, task.example) and _MARK in prompt(task.but(example=f"{task.example} {_MARK}")):
        shown += listed[len(task.examples) :]
    return shown


def _shows(prompt: Callable[[Task], str], real: str, task: Task, place: int) -> bool:
    """A short text, such as `3`, is in a prompt by chance. So each part is also marked, and the marks looked for."""
    case, texts = task.examples[place], list[str]()

    def marked(text: str) -> str:
        texts.append(text)
        return f"{text} {_MARK}{len(texts)}x"

    probe = case.but(
        input=marked(str(case.input)) if str(case.input).strip() else case.input,
        output=case.output if case.any_output else marked(render(case.output, task.compare)),
        args=[marked(argument) for argument in case.args],
        files={name: marked(text) for name, text in case.files.items()},
        output_files={name: marked(render(value, task.compare)) for name, value in case.output_files.items()},
    )
    probed = prompt(task.but(examples=(*task.examples[:place], probe, *task.examples[place + 1 :])))
    marks = all(f"{_MARK}{number}x" in probed for number in range(1, len(texts) + 1))
    return bool(texts) and isinstance(case.input, str) and marks and all(_holds(real, text) for text in texts)


def _holds(prompt: str, text: str) -> bool:
    return all(word in prompt for word in text.split())
