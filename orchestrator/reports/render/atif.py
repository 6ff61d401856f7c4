"""Episodes in Harbor's Agent Trajectory Interchange Format."""

import json
import re
from itertools import chain
from pathlib import Path
from typing import Any

from gauntlet_workers import __version__
from gauntlet_workers.errors import InputError
from orchestrator.files.folders import check_destination, new_folder
from orchestrator.generation.endings import parsed
from orchestrator.generation.reply import Reply
from orchestrator.generation.shell import TOOL
from orchestrator.records.episodes import Turn
from orchestrator.records.runs import Run, Try
from orchestrator.store.reader import Reader


def write_trajectories(store: Reader, run: Run, out: Path) -> int:
    check_destination(out)
    written = 0
    with new_folder(out) as draft:
        for one in (one for one in chain.from_iterable(store.conversations(run)) if one.turns):
            name = re.sub(r"[^\w.-]++", "_", f"{one.sample.model}-{one.sample.task_id}", flags=re.ASCII)[:200]
            text = json.dumps(_trajectory(run, one), indent=2)
            (draft / f"{one.seq}-{name}-{one.sample.number}.json").write_text(f"{text}\n", encoding="utf-8")
            written += 1
        if not written:
            raise InputError(f"run {run.id} has no episode. A model of a sweep has them with `agent: true`.")
    return written


def _trajectory(run: Run, one: Try) -> dict[str, Any]:
    entry, (row, _, program, _) = run.spec.models.get(one.sample.model), one.entries[0]
    agent: dict[str, Any] = {"name": row.model, "version": "unknown"}
    if entry and entry.agent:
        agent = {"name": "fortran-gauntlet", "version": __version__, "model_name": entry.model}
        agent |= {"tool_definitions": [TOOL]} if entry.agent.tools else {}
    totals = {f"total_{name}": value for name, value in _metrics(one.reply).items()} if one.reply else {}
    about = {name: getattr(row, name) for name in ("model", "suite", "task_id", "sample", "verdict", "reason")}
    return {
        "schema_version": "ATIF-v1.6",
        "session_id": f"{run.id}-{one.seq}",
        "agent": agent,
        "steps": [_step(number, turn) for number, turn in enumerate(one.turns, 1)],
        "final_metrics": totals | {"total_steps": len(one.turns)},
        "extra": about | {"ending": one.reply and one.reply.ending, "answer": program},
    }


def _step(number: int, turn: Turn) -> dict[str, Any]:
    if turn.role != "assistant":
        return {"step_id": number, "source": turn.role, "message": turn.text}
    calls = {f"call_{number}_{place}": call for place, call in enumerate(turn.calls)}
    asked = [
        {
            "tool_call_id": name,
            "function_name": call.tool,
            "arguments": {"command": call.command} if call.tool == "bash" else parsed(call.command),
        }
        for name, call in calls.items()
    ]
    results = [{"source_call_id": name, "content": one.output} for name, one in calls.items() if one.output is not None]
    more = {"reasoning_content": turn.reasoning, "tool_calls": asked, "observation": results and {"results": results}}
    more = {name: value for name, value in more.items() if value}
    return {"step_id": number, "source": "agent", "message": turn.text, **more, "metrics": _metrics(turn)}


def _metrics(spent: Turn | Reply) -> dict[str, float]:
    found = {name: getattr(spent, name) for name in ("prompt_tokens", "completion_tokens", "cached_tokens")}
    return {name: value for name, value in (found | {"cost_usd": spent.cost}).items() if value is not None}
