"""A job of Harbor's on exported tasks. Each trial's files are judged again here, and its reward is not read."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, NaiveDatetime

from gauntlet_workers.contract import digest
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.generation.reply import Ending, Reply
from orchestrator.records.episodes import Amount, Call, Count, Episode, Turn, commands_in
from orchestrator.records.runs import IMPORTED
from orchestrator.records.samples import Form, Sample
from orchestrator.submissions.folders import answer_in_folder
from orchestrator.suites.exported import HARBOR_FOLDER, folder_name
from orchestrator.suites.model import Suite

_MOST_BYTES = 256 << 20
_ENDINGS = {"AgentTimeoutError": Ending.TIME, "BudgetExceededError": Ending.COST} | {
    f"{limit}ExceededError": Ending.CONTEXT
    for limit in ("ContextWindow", "ContextLength", "OutputToken", "OutputLength")
}
_OWN_DOING = {*_ENDINGS, "NonZeroAgentExitCodeError", "AgentSafetyRefusalError", "ContentPolicyViolationError"}
_OF_THE_VERIFIER = ("Verifier", "RewardFile")


class _Theirs(BaseModel):
    """The keys that we read of one of Harbor's records."""

    model_config = ConfigDict(extra="ignore", defer_build=True)


class _ModelInfo(_Theirs):
    name: str


class _AgentInfo(_Theirs):
    name: str
    model_info: _ModelInfo | None = None


class _AgentResult(_Theirs):
    n_input_tokens: Count | None = None
    n_cache_tokens: Count | None = None
    n_output_tokens: Count | None = None
    cost_usd: Amount | None = None


class _Raised(_Theirs):
    exception_type: str


class _Period(_Theirs):
    started_at: AwareDatetime | NaiveDatetime | None = None
    finished_at: AwareDatetime | NaiveDatetime | None = None


class _TrialResult(_Theirs):
    task_name: str
    agent_info: _AgentInfo
    agent_result: _AgentResult | None = None
    exception_info: _Raised | None = None
    agent_execution: _Period | None = None


class _ContentPart(_Theirs):
    text: str | None = None


class _ToolCall(_Theirs):
    tool_call_id: str
    function_name: str
    arguments: dict[str, Any]


class _ToolResult(_Theirs):
    source_call_id: str | None = None
    content: str | list[_ContentPart] | None = None


class _ToolResults(_Theirs):
    results: list[_ToolResult] = Field(default_factory=list)


class _StepMetrics(_Theirs):
    prompt_tokens: Count | None = None
    cached_tokens: Count | None = None
    completion_tokens: Count | None = None
    cost: Amount | None = Field(None, alias="cost_usd")


class _AtifStep(_Theirs):
    source: Literal["system", "user", "agent"]
    message: str | list[_ContentPart] = ""
    reasoning_content: str | None = None
    tool_calls: list[_ToolCall] | None = None
    observation: _ToolResults | None = None
    metrics: _StepMetrics | None = None


class _Atif(_Theirs):
    steps: list[_AtifStep]


Record = TypeVar("Record", bound=_Theirs)


class HarborJobs:
    """It gathers the episodes of the samples that it has given, and what a reader must know."""

    def __init__(self, suite: Suite) -> None:
        self.episodes, self.warnings = dict[str, Episode](), list[str]()
        self._suite, self._tasks = suite, {folder_name(task.id): task for task in suite.tasks}

    def read(self, job: Path, numbers: Counter[tuple[str, str]]) -> Iterator[Sample]:
        """`numbers` counts the samples of each model and task."""
        faults, taken = dict[str, str](), 0
        for folder in trials_in(job):
            if not (folder / "result.json").is_file():
                faults[folder.name] = "unfinished"
                continue
            trial, files = _read(folder / "result.json", _TrialResult), folder / f"artifacts{HARBOR_FOLDER}"
            if (task := self._tasks.get(trial.task_name)) is None:
                raise InputError(
                    f"{folder}: {self._suite.name} has no task {trial.task_name!r:.80}. Is it the right suite?"
                )
            if fault := _fault(trial) or (
                "its files were not saved" if files.is_symlink() or not files.is_dir() else ""
            ):
                faults[folder.name] = fault
                continue
            agent = trial.agent_info
            model = inputs.well_formed(f"{agent.model_info.name} ({agent.name})" if agent.model_info else agent.name)
            episode = _episode(trial, answer_in_folder(files, task, self._suite), self._turns(folder))
            key = IMPORTED + digest(repr([folder.name, model, task.id, episode]))
            self.episodes[key], number, taken = episode, numbers[model, task.id], taken + 1
            numbers[model, task.id] += 1
            yield Sample(model, self._suite.name, task.id, number, Form.PROGRAM, episode.reply.text, request=key)
        told = "; ".join(f"{name} ({fault})" for name, fault in list(faults.items())[:10]) + "; ..." * (
            len(faults) > 10
        )
        if not taken:
            raise InputError(f"no trial of {job} can be judged: {told}.")
        if faults:
            self.warnings.append(
                f"Harbor did not see {len(faults):,} of its trials through. They are left out: {told}."
            )

    def _turns(self, folder: Path) -> list[Turn]:
        """An agent writes its own trajectory, or none."""
        path = folder / "agent" / "trajectory.json"
        try:
            return list(map(_turn, _read(path, _Atif).steps)) if path.is_file() else []
        except InputError as error:
            self.warnings.append(f"A trajectory is left out, and its trial is judged all the same: {error}")
            return []


def trials_in(job: Path) -> list[Path]:
    """None, if it is no job of Harbor's."""
    return [path.parent for path in sorted(job.glob("*/trial.log")) if (path.parent / "config.json").is_file()]


def _fault(trial: _TrialResult) -> str:
    """That of a provider or of Harbor, which must not count against the agent."""
    name = trial.exception_info.exception_type if trial.exception_info else None
    return "" if name is None or name in _OWN_DOING or name.startswith(_OF_THE_VERIFIER) else name[:80]


def _episode(trial: _TrialResult, answer: str, turns: list[Turn]) -> Episode:
    used, period = trial.agent_result or _AgentResult(), trial.agent_execution or _Period()
    began, ended = period.started_at, period.finished_at
    reply = Reply(
        text=answer,
        finish_reason=None,
        prompt_tokens=used.n_input_tokens,
        completion_tokens=used.n_output_tokens,
        cost=used.cost_usd or None,  # agents say 0 of a model whose price they do not know
        seconds=max(0, ended.timestamp() - began.timestamp()) if began and ended else 0,
        cached_tokens=used.n_cache_tokens,
        steps=commands_in(turns) if turns else None,
        ending=_ENDINGS.get(trial.exception_info.exception_type if trial.exception_info else "", Ending.FINISHED),
    )
    return Episode(reply, turns)


def _turn(step: _AtifStep) -> Turn:
    """A result that names no call goes with the last."""
    asked, heard = step.tool_calls or [], step.observation.results if step.observation else []
    calls = []
    for call in asked:
        own = (call.tool_call_id, None) if call is asked[-1] else (call.tool_call_id,)
        output = "\n".join(_text(one.content) for one in heard if one.source_call_id in own)
        if call.function_name.lower() == "bash" and isinstance(command := call.arguments.get("command"), str):
            calls.append(Call(command=_text(command), output=output))
        else:
            arguments = json.dumps(call.arguments, ensure_ascii=False)
            calls.append(Call(tool=_text(call.function_name), command=_text(arguments), output=output))
    return Turn(
        role="assistant" if step.source == "agent" else step.source,
        text="\n".join([_text(step.message), *(_text(one.content) for one in heard if not asked)]),
        reasoning=_text(step.reasoning_content),
        calls=calls,
        **dict(step.metrics or _StepMetrics()),
    )


def _text(content: str | list[_ContentPart] | None) -> str:
    parts = [content] if isinstance(content, str) else [part.text or "[an image]" for part in content or ()]
    return inputs.well_formed("\n".join(parts))


def _read(path: Path, kind: type[Record]) -> Record:
    if path.is_symlink() or path.stat().st_size > _MOST_BYTES:
        raise InputError(f"{path} is a link, or is over the limit of {_MOST_BYTES >> 20} MiB.")
    documents = [document for _, document in inputs.read_records(path, whole=True)]
    return inputs.validate(kind, documents[0] if len(documents) == 1 else documents, inputs.display(path))
