"""A suite of whole programs, taken in another language than its own."""

from gauntlet_workers.contract import Kind, Language
from gauntlet_workers.errors import InputError
from orchestrator.suites.model import Prompt, Suite
from orchestrator.suites.validation import FORTRAN_ONLY


def in_language(suite: Suite, language: Language | None) -> Suite:
    """It gets a name of its own, and loses what was written for the other language: prompt, flags and references."""
    if language is None or language == suite.language:
        return suite
    for task in suite.tasks:
        if task.kind is not Kind.PROGRAM or any(getattr(task, key) for key in FORTRAN_ONLY if key != "flags"):
            raise InputError(
                f"{suite.name} cannot be taken in {language.title()}: task {task.id} is written for "
                f"{suite.language.title()}. Leave the language out."
            )
    tasks = [task.but(reference=None, prefix="", flags=()) for task in suite.tasks]
    return suite.but(name=f"{suite.name}-{language}", language=language, prompt=Prompt(), flags=(), tasks=tasks)
