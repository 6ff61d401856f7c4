"""The tests that a worker has fetched, so that a task's many samples do not each fetch them."""

import threading
from collections.abc import Callable

from gauntlet_workers.contract import Tests
from gauntlet_workers.errors import InputError

MAX_BYTES = 16 << 20
"""The tests used last are kept whatever their size."""
_MODEL_BYTES = 1000  # what each case and each set of them takes beyond its JSON, which for small ones is nearly all


class TestsCache:
    """Safe from many threads."""

    __test__ = False  # tells pytest that this is no class of tests

    def __init__(self, fetch: Callable[[str, str], bytes | None]) -> None:
        self._fetch = fetch
        self._kept: dict[tuple[str, str], tuple[Tests, int]] = {}  # with their sizes; the least recently used first
        self._lock = threading.Lock()

    def get(self, run: str, tests_id: str) -> Tests | None:
        key = run, tests_id
        with self._lock:
            if key in self._kept:
                self._kept[key] = self._kept.pop(key)
                return self._kept[key][0]
        body = self._fetch(run, tests_id)
        if body is None:
            return None
        tests = Tests.model_validate_json(body)
        if tests.id != tests_id:
            raise InputError("the tests in Redis do not match their id")
        with self._lock:
            self._kept[key] = tests, len(body) + _MODEL_BYTES * (1 + len(tests.cases))
            total = sum(size for _, size in self._kept.values())
            while total > MAX_BYTES and len(self._kept) > 1:
                total -= self._kept.pop(next(iter(self._kept)))[1]
        return tests

    def forget(self, run: str) -> None:
        with self._lock:
            self._kept = {key: kept for key, kept in self._kept.items() if key[0] != run}
