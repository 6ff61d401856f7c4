"""What a model is asked. A template never sees a task's tests, workloads, driver, checker or reference."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

from gauntlet_workers.contract import Compare, Kind, digest
from gauntlet_workers.errors import InputError
from orchestrator.generation import shell
from orchestrator.generation.config import Generation, ModelEntry
from orchestrator.generation.task_text import examples_with_files_or_args, requirements, values_of
from orchestrator.generation.token_limits import SHORT_LIMIT
from orchestrator.suites.exported import how_to_check
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Prompt, Suite

if TYPE_CHECKING:
    from jinja2 import Template

Messages = list[shell.Message]

_WHOLE_EXAMPLE = re.compile(r"""[.'"](?:text|args|files|output_files)\b""")


def messages_for(generation: Generation, entry: ModelEntry, suite: Suite, task: Task) -> Messages:
    """The model's own template outranks the sweep's, that the suite's, and that ours. An empty one is left out."""
    contents = _contents([entry.prompt, generation.prompt], suite, task, entry.agent is not None)
    if entry.agent:
        contents["system"] = f"{contents['system']}\n\n{shell.system_prompt(entry.agent.tools)}".lstrip()
        contents["user"] += "" if entry.agent.tools else f"\n\n{shell.REMINDER}"
    return [{"role": role, "content": content} for role, content in contents.items() if content]


def statement_for(suite: Suite, task: Task) -> str:
    """For an agent that is not ours, and has a system prompt of its own."""
    return "\n\n".join(filter(None, _contents([], suite, task, for_agent=True).values()))


def _contents(own: Sequence[Prompt], suite: Suite, task: Task, for_agent: bool) -> dict[str, str]:
    if task.compare is Compare.TOKENS and not task.task.strip():
        raise InputError(
            f"{suite.name}: task {task.id} has no statement to ask a model with. Add a statement.md to its folder, "
            "or `question` to its record."
        )
    task, project = task.for_agents() if for_agent else task, suite.project if task.kind is Kind.PROJECT else None
    values = values_of(suite, task)
    # Of a project's task, it tells only the form of a reply.
    default = Prompt(system="" if for_agent and project else task.system_prompt(suite.language), user=task.user_prompt)
    sources, contents = {}, {}
    for role in ("system", "user"):
        prompts = (*own, suite.prompt, default)
        sources[role] = next(text for prompt in prompts if (text := getattr(prompt, role)) is not None)
        try:
            contents[role] = _template(sources[role], role)[0].render(values)
        except InputError:
            raise
        except Exception as error:  # a template is a small program of the user's
            raise InputError(f"the {role} prompt is broken: {error}. It may use {', '.join(values)}.") from error
    how = [task.where_to_answer(suite) + (f" {how_to_check(project)}" if project else "")] if for_agent else []
    return contents | {"user": "\n\n".join([contents["user"], *_left_out(sources, suite, task), *how])}


def _left_out(sources: Mapping[str, str], suite: Suite, task: Task) -> list[str]:
    """What the templates do not use, and without which a model would be judged by rules that it was not told."""
    used = {name for role, source in sources.items() for name in _template(source, role)[1]}
    told = {} if "requirements" in used else requirements(suite, task)
    in_part = "examples" in used and not any(map(_WHOLE_EXAMPLE.search, sources.values()))
    return [
        *(text for name, text in told.items() if name not in used),
        *(examples_with_files_or_args(task) if in_part else []),
    ]


@cache
def _template(source: str, role: str) -> tuple["Template", set[str]]:
    """With the names of the values that it uses."""
    from jinja2 import StrictUndefined, meta
    from jinja2.sandbox import SandboxedEnvironment

    environment = SandboxedEnvironment(undefined=StrictUndefined, keep_trailing_newline=True)
    used = meta.find_undeclared_variables(environment.parse(source))
    if role == "user" and not used:
        raise InputError("the user prompt is the same for every task. Put the statement into it with {{ task }}.")
    return environment.from_string(source), used


def seed_for(entry: ModelEntry, sample: int) -> int | None:
    return None if entry.seed is None else entry.seed + sample


def shorter_key(entry: ModelEntry, messages: Messages, sample: int, values: Mapping[str, str]) -> str | None:
    """That of a request whose reply serves this one too, unless it was cut off."""
    return (
        request_key(entry.but(max_tokens=SHORT_LIMIT), messages, sample, values) if entry.max_tokens == "auto" else None
    )


def request_key(entry: ModelEntry, messages: Messages, sample: int, values: Mapping[str, str] | None = None) -> str:
    """Names a reply by all that shapes it. A named entry's server may move, and its replies still serve.

    `values` are the entry's `shaping_values`. Without any, the key is the one that every release has used.
    """
    place = {"name": entry.name} if entry.name else {"api_base": (entry.api_base or "").rstrip("/")}
    parameters: list[object] = [entry.temperature, entry.max_tokens, seed_for(entry, sample), entry.extra]
    parameters += [] if entry.script is None else [list(entry.script)]
    parts = [entry.model, place, messages, parameters, sample]
    return digest(json.dumps([*parts, values] if values else parts, sort_keys=True))


def workspace_key(entry: ModelEntry, suite: Suite, task: Task) -> str:
    """Names what an agent's commands meet. Options of judging are no part of it, so that they cost no new episode."""
    assert entry.agent is not None
    start = task.starting_tree(suite)
    shown = [start.project.build, start.project.test, *map(digest, start.project.runs[:1])]
    return digest(json.dumps([start.stamp, shown, entry.agent.command_timeout]))


def sample_key(entry: ModelEntry, suite: Suite, task: Task, first_request: str) -> str:
    """That of a sample's reply, which for an agent is its whole episode."""
    if entry.agent is None:
        return first_request
    limits = [one.model_dump() for one in (entry.agent, entry.price) if one]
    return digest(json.dumps([first_request, workspace_key(entry, suite, task), limits]))
