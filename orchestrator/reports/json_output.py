"""All that is printed as JSON: which keys each record has. A new field of a record is printed only once it is here.

Keys may be added within a format; none is removed or changes its meaning.
"""

import json
import math
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

FORMAT = 1
# By the name of the record's class. `key=attribute` renames, and a key with `?` is left out unless it is set.
_KEYS = {
    "RunSpec": "suites extractions no_cache generation generate_only race warnings? compilers? profiles? "
    "rescored_from?",
    "SuiteUse": "name digest tasks rules chosen? speed_tasks?",
    "Rules": "language scoring flags limits fresh_containers compiler? profile? forbid?",
    "Limits": "timeout test_timeout compile_timeout memory_mib cpus stack_mib? threads? ranks?",
    "Generation": "models samples prompt repair? max_cost?",
    "ModelEntry": "model name api_base api_key_env temperature max_tokens seed concurrency retries "
    "request_timeout extra ignore_env? prompt agent? script? price?",
    "Agent": "steps max_cost command_timeout tools",
    "Price": "input output cached_input",
    "Prompt": "system user",
    "Race": "problem bounds answers repeats budget_s timed_bounds? timed_answers?",
    "Toolchain": "judge sandbox machine libc compiler python image base?",
    "Build": "compiler profile",
    "Result": "message test stdout compile_s wall_s cpu_s peak_kib tests_passed? exit_code? stderr?",
    "Reasoning": "reasoning=text reasoning_tokens=tokens reasoning_tokens_estimated=estimated",
    "Score": "model suite extraction tasks tasks_with_samples tasks_in_suite samples cut_off pass_at intervals "
    "verdicts reasons reasons_by_verdict compiler profile by_tag cost cost_per_solved steps cost_per_task",
    "TagScore": "tag tasks judged passed pass_at_1 low high speedup speedup_low speedup_high",
    "SpeedScore": "speedup low high tasks samples at_least reference_speedup share_of_reference by_task",
    "Measured": "low high seconds baseline_s rounds cut_off worker flags_alone?",
    "FeedbackScore": "rounds reasons",
    "Round": "round passed low high asked prompt_tokens completion_tokens cost",
    "Mending": "verdict reason asked passed",
    "BuildStudy": "model suite extraction judged passed passes_everywhere interval",
    "Usage": "model replies prompt_tokens completion_tokens cost seconds asked cut_off",
    "Ranking": "bounds floor_s floor_kib worker timed_bounds? task_id?",
    "Standing": "rank name strategy model sample verdict reason message compile_s median_s spread_s peak_kib "
    "near_floor wall_s cpu_s growth exponent",
    "Comparison": "runs pairs warnings speed_pairs? changed?",
    "Pair": "a b tasks a_pass_at_1 b_pass_at_1 difference low high p_value p_holm only_a only_b",
    "SpeedPair": "a b tasks a_speedup b_speedup ratio low high p_value p_holm",
    "Changes": "a b model judged samples",
    "Change": "task_id sample a_verdict a_reason b_verdict b_reason",
    "Board": "board=name tasks left_out",
    "Progress": "stage total done verdicts replies_awaited rate workers seconds_left episodes?",
    "Estimate": "model samples cached requests max_cost max_repair_requests",
    "Finding": "task_id kind fault detail",
    "Made": "found kept not_tried left_out unparsed left_behind secrets skipped_tests? ignored_failures? "
    "strength runs? hidden? notes?",
    "Strength": "statements reached faults caught refuses_nan",
    "RunSummary": "command files compared masked unstable left_out",
    "LeftOut": "name file line why advice?",
    "UnparsableError": "file=path line why=cause",
    "LeftBehind": "path why=reason",
}


def plain(value: Any) -> Any:
    """Only what JSON has: a document equals itself written and read back."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, int | str):
        return str(value) if isinstance(value, str) else value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return [plain(item) for item in value]
    record = {}
    for written in _KEYS[type(value).__name__].split():
        key, _, name = written.rstrip("?").partition("=")
        if not written.endswith("?") or _is_set(value, key):
            record[key] = plain(getattr(value, name or key))
    return record


def json_text(value: Any) -> str:
    return json.dumps(plain(value), indent=2) + "\n"


def _is_set(record: Any, name: str) -> bool:
    value = getattr(record, name)
    return bool(value != type(record).model_fields[name].default if isinstance(record, BaseModel) else value)
