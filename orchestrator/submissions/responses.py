"""Responses files: which model answered which task with what."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.records.samples import Form, Sample
from orchestrator.submissions.folders import read_folder
from orchestrator.submissions.harbor import HarborJobs, trials_in
from orchestrator.submissions.repeats import Repeats
from orchestrator.suites.files import is_task
from orchestrator.suites.ids import id_in, plain
from orchestrator.suites.model import Suite

# In order of precedence: a file that keeps the raw reply beside the finished program is scored on the program.
_FORMS = {
    "patch": Form.PROGRAM,
    "model_patch": Form.PROGRAM,  # SWE-bench's
    "code": Form.PROGRAM,
    "solution": Form.PROGRAM,
    "completion": Form.COMPLETION,
    "response": Form.REPLY,
    "raw_generation": Form.REPLY,  # McEval's: a list, in which each reply is a sample
}
_PATCHES = ("patch", "model_patch")
_SURPLUS_COUNTED = 100_000
_MAY_NAME_A_TASK = re.compile(
    r"(task|problem|question|instance|example|item)(name|idx|index|number|num|no|key|slug|id)?|[pq]id|idx|index|name"
)

Records = Iterable[tuple[str, Any]]


def read_responses(
    paths: Sequence[Path], suite: Suite, repeats: Repeats | None = None, jobs: HarborJobs | None = None
) -> Iterator[Sample]:
    if len({os.path.realpath(path) for path in paths}) < len(paths):
        raise InputError("one responses file is given twice. Its samples would count double.")
    numbers: Counter[tuple[str, str]] = Counter()
    for path, model in zip(paths, _default_models(paths), strict=True):
        name = inputs.display(path)
        if is_folder(path):
            yield from jobs.read(path, numbers) if jobs and trials_in(path) else read_folder(path, model, suite)
            continue
        samples = parse_responses(inputs.read_records(path), name, model, suite, numbers)
        yield from repeats.watch(name, samples) if repeats else samples


def is_folder(path: Path) -> bool:
    return path != inputs.STDIN and os.path.isdir(path)


def refuse_suite_as_responses(path: Path) -> None:
    """With the two files swapped, this is the more useful complaint, so it is made before the suite is read."""
    if path != inputs.STDIN and os.path.isfile(path):
        for where, record in _one_by_one(inputs.read_records(path)):
            _content(record, where)
            return


def parse_responses(
    records: Records, name: str, default_model: str, suite: Suite, numbers: Counter[tuple[str, str]]
) -> Iterator[Sample]:
    """`numbers` counts the samples of each model and task, across files."""
    first: tuple[str, bool] | None = None
    count = others = 0
    for where, record in _one_by_one(records):
        form, texts = _content(record, where)
        named = id_in(record)
        first = first or (where, named is not None)
        if first[1] != (named is not None):
            with_id, without = (first[0], where) if first[1] else (where, first[0])
            raise InputError(f"{without}: no `task_id`, though {with_id} has one. Give every line an id, or none.")
        count += 1
        if record.get("only_for", suite.name) != suite.name:  # in the export of a sweep over several suites
            others += 1
            continue
        if named is None and count > len(suite.tasks):
            if count > len(suite.tasks) + _SURPLUS_COUNTED:
                raise _unmatched(name, f"over {count - 1}", suite)
            continue  # counted, for the message below
        task_id = _by_position(record, suite, count - 1, where) if named is None else task_id_in(named, suite, where)
        if suite.by_id[task_id].answers_with != "diff" and record.keys() & _PATCHES:
            if not (rest := {key: record[key] for key in _FORMS if key in record and key not in _PATCHES}):
                raise InputError(f"{where}: task {task_id} is not answered by a patch. Put its source under `code`.")
            form, texts = _content(rest, where)
        model = _model(record, where) or default_model
        finish_reason = record.get("finish_reason")
        finish_reason = inputs.well_formed(finish_reason[:100]) if isinstance(finish_reason, str) else None
        for text in texts:
            yield Sample(model, suite.name, task_id, numbers[model, task_id], form, text, finish_reason)
            numbers[model, task_id] += 1
    if first is None or others == count:
        raise InputError(f"{name} holds no responses{f' to {suite.name}' if others else ''}.")
    if not first[1] and count != len(suite.tasks):
        raise _unmatched(name, str(count), suite)


def _one_by_one(records: Records) -> Records:
    """SWE-bench's predictions may be one object, with a key for each task."""
    for where, record in records:
        values = record.values() if isinstance(record, dict) else ()
        if values and all(isinstance(one, dict) and "model_patch" in one for one in values):
            yield from ((f"{where}, {key!r:.80}", {"instance_id": key, **one}) for key, one in record.items())
        else:
            yield where, record


def _by_position(record: dict[str, Any], suite: Suite, position: int, where: str) -> str:
    """Unless the line names another task, under a key that we do not read."""
    own = suite.tasks[position].id
    for key, value in record.items():
        if (
            type(value) in (str, int)
            and str(value) != own
            and str(value) in suite.by_id
            and _MAY_NAME_A_TASK.fullmatch(plain(key))
        ):
            raise InputError(
                f"{where}: by its position this answers task {own}, but its `{key:.40}` is {value!r:.80}. If that is "
                "the task, rename the key to `task_id`; otherwise remove it."
            )
    return own


def _unmatched(name: str, count: str, suite: Suite) -> InputError:
    return InputError(
        f"{name} has {count} responses and {suite.name} has {len(suite.tasks)} tasks. Without ids they are "
        "matched by position, so the counts must be equal. Give each line a `task_id`."
    )


def _content(record: Any, where: str) -> tuple[Form, list[str]]:
    if not isinstance(record, dict):
        raise InputError(f'{where}: a response must be a JSON object, such as {{"code": "..."}}.')
    keys = [key for key in _FORMS if key in record]
    if not keys:
        keys_told = f"needs one of the keys {inputs.listed(_FORMS)}, and this has {inputs.listed(record)}."
        if is_task(record):
            raise InputError(
                f"{where}: this is a task, not a response. Are the files swapped? Responses come first. "
                f"A response {keys_told}"
            )
        raise InputError(f"{where}: a response {keys_told} Rename the key that holds the program or the reply.")
    key = next((key for key in keys if record[key] is not None), keys[0])
    # An empty list is one empty reply, since a task that is left out would raise the score.
    values = (record[key] or [None]) if key == "raw_generation" and isinstance(record[key], list) else [record[key]]
    return _FORMS[key], [_text(value, key, where) for value in values]


def _text(value: Any, key: str, where: str) -> str:
    text = "" if value is None else value
    if not isinstance(text, str):
        raise InputError(f"{where}: `{key}` must be text or null. Put several samples on several lines.")
    if key in _PATCHES:  # one that is too large gets a verdict
        return inputs.well_formed(text[: inputs.MAX_PATCH_CHARS + 1]).removeprefix("\ufeff")
    limit = inputs.MAX_REPLY_CHARS if _FORMS[key] is Form.REPLY else inputs.MAX_PROGRAM_CHARS
    if len(text) > limit:
        raise InputError(f"{where}: `{key}` has {len(text):,} characters, over the limit of {limit:,}.")
    return inputs.well_formed(text).removeprefix("\ufeff")


def task_id_in(named: Any, suite: Suite, where: str) -> str:
    if isinstance(named, float) and named.is_integer():  # as a data frame writes whole numbers
        named = int(named)
    if isinstance(named, str | int) and not isinstance(named, bool):
        for spelling in (str(named), str(named).strip(), f"HumanEval/{named}"):
            if spelling in suite.by_id:
                return spelling
    ids = f"{suite.tasks[0].id!r} to {suite.tasks[-1].id!r}"
    raise InputError(f"{where}: {suite.name} has no task {named!r:.80}. Its ids run from {ids}. Is it the right suite?")


def _model(record: dict[str, Any], where: str) -> str | None:
    model = record.get("model", record.get("model_name_or_path"))
    if model is not None and not isinstance(model, str | int | float):
        raise InputError(f"{where}: `model` must be text.")
    return None if model is None else inputs.well_formed(str(model))


def _default_models(paths: Sequence[Path]) -> list[str]:
    """Each file's name, with as much of its path as tells it from the others."""
    spellings = [[path.resolve().name if is_folder(path) else inputs.stem(path), *_tails(path)] for path in paths]
    counts = Counter(spelling for own in spellings for spelling in set(own))
    return [next((spelling for spelling in own if counts[spelling] == 1), own[-1]) for own in spellings]


def _tails(path: Path) -> list[str]:
    """Ever longer ends of a path: first without the file's ending, then with it."""
    *folders, file = inputs.well_formed(os.path.realpath(path)).split("/")
    depths = range(len(folders) + 1)
    return ["/".join([*folders[len(folders) - depth :], end]) for end in (inputs.stem(path), file) for depth in depths]
