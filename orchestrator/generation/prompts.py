"""What a model is asked. A template sees a task's statement and examples, and never its tests or its reference."""

import json
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from gauntlet_workers.contract import Language, digest
from gauntlet_workers.errors import InputError
from gauntlet_workers.grading.compare import render
from orchestrator.generation.config import Generation, ModelEntry
from orchestrator.suites.model import Prompt, Suite, Task

if TYPE_CHECKING:
    from jinja2 import Template

Messages = list[dict[str, str]]

_DEFAULTS = {
    Language.FORTRAN: Prompt(
        system=(
            "You write Fortran. Answer with one complete free-form program that gfortran compiles as a single file, "
            "with no external library. It reads standard input, and prints only the answer on standard output. "
            "Separate the elements of a list with white space, and print a blank inside an element as [s]."
        ),
        user=(
            "{{ task }}"
            "{% if signature %}\n\nSignature: {{ signature }}{% endif %}"
            "{% if example %}\n\nExample: {{ example }}{% endif %}"
            "{% for shown in examples %}"
            "\n\nExample input:\n{{ shown.input.rstrip() }}\n\nExample output:\n{{ shown.output }}"
            "{% endfor %}"
        ),
    ),
    Language.PYTHON: Prompt(system="", user="Complete this Python function.\n\n```python\n{{ task }}\n```"),
}


def messages_for(generation: Generation, entry: ModelEntry, suite: Suite, task: Task) -> Messages:
    """The model's own template outranks the sweep's, that the suite's, and that ours. An empty one is left out."""
    values = {name: getattr(task, name) for name in ("task", "signature", "example", "prefix")}
    values["examples"] = [{"input": str(case.input), "output": render(case.output)} for case in task.examples]
    messages = []
    for role in ("system", "user"):
        prompts = (entry.prompt, generation.prompt, suite.prompt, _DEFAULTS[suite.language])
        source = next(text for prompt in prompts if (text := getattr(prompt, role)) is not None)
        try:
            content = _template(source, role).render(values)
        except InputError:
            raise
        except Exception as error:  # a template is a small program of the user's
            raise InputError(f"the {role} prompt is broken: {error}. It may use {', '.join(values)}.") from error
        if content:
            messages.append({"role": role, "content": content})
    return messages


@cache
def _template(source: str, role: str) -> "Template":
    from jinja2 import StrictUndefined, meta
    from jinja2.sandbox import SandboxedEnvironment

    environment = SandboxedEnvironment(undefined=StrictUndefined, keep_trailing_newline=True)
    if role == "user" and not meta.find_undeclared_variables(environment.parse(source)):
        raise InputError("the user prompt is the same for every task. Put the statement into it with {{ task }}.")
    return environment.from_string(source)


def seed_for(entry: ModelEntry, sample: int) -> int | None:
    return None if entry.seed is None else entry.seed + sample


def request_key(entry: ModelEntry, messages: Messages, sample: int, values: Mapping[str, str] | None = None) -> str:
    """Names a reply by all that shapes it. A named entry's server may move, and its replies still serve.

    `values` are the entry's `shaping_values`. Without any, the key is the one that every release has used.
    """
    place = {"name": entry.name} if entry.name else {"api_base": (entry.api_base or "").rstrip("/")}
    parameters = [entry.temperature, entry.max_tokens, seed_for(entry, sample), entry.extra]
    parts = [entry.model, place, messages, parameters, sample]
    return digest(json.dumps([*parts, values] if values else parts, sort_keys=True))
