"""The tests that a worker has fetched, so that a task's many samples do not each fetch them."""

import threading
from collections.abc import Callable

from cachetools import LRUCache, cached

from gauntlet_workers.contract import Tests
from gauntlet_workers.errors import InputError

MAX_BYTES = 16 << 20
"""The tests used last are kept whatever their size."""
_MODEL_BYTES = 1000  # what each case and each set of them takes beyond its JSON, which for small ones is nearly all


class HandBackError(Exception):
    """The job is sound, but cannot be done here and now."""


def cached_tests(fetch: Callable[[str, str], bytes | None]) -> Callable[[str, str], Tests]:
    """Of a run and an id. It is safe from many threads, and raises HandBackError if Redis has lost them."""

    @cached(LRUCache(MAX_BYTES, lambda kept: min(kept[1], MAX_BYTES)), lambda _, name: name, threading.Lock())
    def sized(run: str, tests_id: str) -> tuple[Tests, int]:
        if (body := fetch(run, tests_id)) is None:
            raise HandBackError
        if (tests := Tests.model_validate_json(body)).id != tests_id:
            raise InputError("the tests in Redis do not match their id")
        return tests, len(body) + _MODEL_BYTES * (1 + len(tests.cases))

    return lambda run, tests_id: sized(run, tests_id)[0]
