"""The tests that a worker has fetched, so that a task's many samples do not each fetch them."""

import threading
from collections.abc import Callable

from cachetools import LRUCache

from gauntlet_workers.contract import Tests
from gauntlet_workers.errors import InputError

MAX_BYTES = 16 << 20
"""The tests used last are kept whatever their size."""
_MAX_PROJECT_BYTES = 512 << 20  # apart, so that no other tests make a project travel again
_MODEL_BYTES = 1000  # what each case and each set of them takes beyond its JSON, which for small ones is nearly all


class HandBackError(Exception):
    """The job is sound, but cannot be done here and now."""


def cached_tests(fetch: Callable[[str, str], bytes | None]) -> Callable[[str, str], Tests]:
    """Of a run and an id. It is safe from many threads, and raises HandBackError if Redis has lost them."""
    small, projects = _cache(MAX_BYTES), _cache(_MAX_PROJECT_BYTES)
    lock, fetching = threading.Lock(), threading.Lock()

    def known(tests_id: str) -> Tests | None:
        with lock:
            kept = small.get(tests_id) or projects.get(tests_id)
        return kept[0] if kept else None

    def fetched(run: str, tests_id: str) -> Tests:
        if (body := fetch(run, tests_id)) is None:
            raise HandBackError
        if (tests := Tests.model_validate_json(body)).id != tests_id:
            raise InputError("the tests in Redis do not match their id")
        with lock:
            (projects if tests.project else small)[tests_id] = tests, len(body) + _MODEL_BYTES * (1 + len(tests.cases))
        return tests

    def get(run: str, tests_id: str) -> Tests:
        if tests := known(tests_id):
            return tests
        with fetching:  # or each slot would fetch a project
            return known(tests_id) or fetched(run, tests_id)

    return get


def _cache(most_bytes: int) -> LRUCache[str, tuple[Tests, int]]:
    return LRUCache(most_bytes, lambda kept: min(kept[1], most_bytes))
