"""A suite of whole programs, taken in another language than its own."""

from gauntlet_workers.contract import Language
from gauntlet_workers.errors import InputError
from orchestrator.suites.model import Prompt, Suite


def in_language(suite: Suite, language: Language | None) -> Suite:
    """It gets a name of its own, and loses what was written for the other language: prompt, flags and references."""
    if language is None or language == suite.language:
        return suite
    for task in suite.tasks:
        fortran = task.driver or task.given or task.libraries or task.threads or task.forbid or task.form
        if task.check or task.replaces or task.workloads or fortran:
            raise InputError(
                f"{suite.name} cannot be taken in {language.title()}: task {task.id} is written for "
                f"{suite.language.title()}. Leave the language out."
            )
    tasks = [task.but(reference=None, prefix="", flags=()) for task in suite.tasks]
    return suite.but(name=f"{suite.name}-{language}", language=language, prompt=Prompt(), flags=(), tasks=tasks)
