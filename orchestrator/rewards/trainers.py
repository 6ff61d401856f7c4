"""The call shapes of TRL and verl."""

import logging
import os
from collections.abc import Mapping, Sequence
from typing import Any

from gauntlet_workers.errors import GauntletError, InputError, SetupError
from orchestrator.files import inputs
from orchestrator.records.spec import PLACEMENT_VARIABLES, Options
from orchestrator.rewards import rows, scorers

_log = logging.getLogger("orchestrator.rewards")
_TASK_KEYWORDS = ("compare", "ignore_case", "tolerance", "form", "forbid", "libraries")
_SCORER_KEYWORDS = (*scorers.SERVER_KEYWORDS, *PLACEMENT_VARIABLES, "jobs", "sandbox", "language", "suites")
_OPTIONS = (*Options.model_fields, "cache_mib")


def trl_reward(
    url: str | None = None,
    *,
    suite: str | os.PathLike[str] | None = None,
    column: str | None = None,
    partial: bool = False,
    name: str = "fortran",
    **keywords: Any,
) -> "TrlReward":
    """A function for `reward_funcs` of TRL's trainers, which log it under `name`.

    Each row of the data set has its `tests`, or the `task_id` of a task in `suite`; or `column` holds the whole task.
    With `url` a server scores, and `token` and `patience` apply. Otherwise `keywords` are those of `Scorer`.
    `compare`, `ignore_case`, `tolerance`, `form`, `forbid` and `libraries` are for rows with tests that lack them.
    """
    defaults = {key: keywords.pop(key) for key in _TASK_KEYWORDS if key in keywords}
    settings = {"url": url, **keywords}
    scorers.check(settings)
    return TrlReward(name, None if suite is None else os.fspath(suite), column, partial, defaults, settings)


class TrlReward:
    def __init__(
        self,
        name: str,
        suite: str | None,
        column: str | None,
        partial: bool,
        defaults: Mapping[str, Any],
        settings: Mapping[str, Any],
    ) -> None:
        self.__name__, self._suite, self._column = name, suite, column
        self._partial, self._defaults, self._settings = partial, rows.present(defaults), settings

    def __call__(self, prompts: Any = None, completions: Sequence[Any] = (), **columns: Any) -> list[float | None]:
        """None, which TRL leaves out, is for a row that holds no task, and for a program that could not be judged."""
        items = {
            number: {
                **rows.task_of(row, self._suite, self._defaults, f"row {number} of the batch"),
                "response": rows.reply_of(completion, f"completion {number}"),
            }
            for number, (completion, row) in enumerate(
                zip(completions, self._rows(columns, len(completions)), strict=True)
            )
            if row is not None
        }
        outcomes = dict(zip(items, scorers.score(self._settings, list(items.values()), self._partial), strict=True))
        if faults := [outcome.message for outcome in outcomes.values() if outcome.reward is None]:
            _log.warning(
                "%d of %d completions were not judged, and have no reward: %s", len(faults), len(items), faults[0]
            )
        return [outcomes[number].reward if number in outcomes else None for number in range(len(completions))]

    def _rows(self, columns: Mapping[str, Any], count: int) -> list[dict[str, Any] | None]:
        needed = [self._column] if self._column else rows.TEST_COLUMNS
        if not columns.keys() & needed:
            raise InputError(
                f"the data set needs one of the columns {inputs.listed(needed)}, and the trainer passed "
                f"{inputs.listed(columns)}. Is `remove_unused_columns` set?"
            )
        used = {key: list(columns[key]) for key in (needed if self._column else rows.COLUMNS) if key in columns}
        if uneven := [key for key, cells in used.items() if len(cells) != count]:
            raise InputError(f"the column `{uneven[0]}` must have one value for each of the {count} completions.")
        found = [rows.present({key: cells[number] for key, cells in used.items()}) for number in range(count)]
        return [
            None
            if not row.keys() & needed
            else rows.row_of(row[self._column], f"`{self._column}`")
            if self._column
            else row
            for row in found
        ]


def compute_score(
    data_source: Any = None,
    solution_str: Any = None,
    ground_truth: Any = None,
    extra_info: Any = None,
    *,
    suite: str | os.PathLike[str] | None = None,
    partial: bool = False,
    **keywords: Any,
) -> float:
    """verl's reward function. `ground_truth` holds the tests, the keys of a task, or the id of a task in `suite`,
    which is `data_source` by default.

    `keywords`, from verl's `reward_kwargs`, are those of `trl_reward`. Any others are verl's own, and are ignored.
    verl has no value for "not judged", so that raises SetupError.
    """
    try:
        source = rows.plain(data_source) if suite is None else os.fspath(suite)
        return _verl_reward(solution_str, ground_truth, source, partial, keywords)
    except GauntletError as error:
        _log.error("No reward: %s", error)  # some of verl's reward managers turn an exception into 0
        raise


def _verl_reward(reply: Any, truth: Any, suite: str | None, partial: bool, keywords: Mapping[str, Any]) -> float:
    defaults = rows.present({key: keywords[key] for key in _TASK_KEYWORDS if key in keywords})
    settings = {key: rows.plain(keywords[key]) for key in (*_SCORER_KEYWORDS, *_OPTIONS) if key in keywords}
    task = rows.task_of(rows.row_of(truth, "`ground_truth`"), suite, defaults, "`ground_truth`")
    (outcome,) = scorers.score(settings, [{**task, "response": rows.reply_of(reply, "`solution_str`")}], partial)
    if outcome.reward is None:
        raise SetupError(f"the program could not be judged, so it has no reward: {outcome.message}")
    return outcome.reward
