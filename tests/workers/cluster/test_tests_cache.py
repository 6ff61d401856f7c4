import tracemalloc

from gauntlet_workers.cluster import tests_cache
from gauntlet_workers.contract import Case, Tests


def test_it_is_bounded_in_bytes(monkeypatch):
    monkeypatch.setattr(tests_cache, "MAX_BYTES", 7000)
    a, b, c, huge = (Tests(cases=[Case(input="x" * size, output=1)]) for size in (1000, 1001, 1002, 9000))
    known, fetched = {tests.id: tests for tests in (a, b, c, huge)}, []

    def fetch(_, tests_id):
        fetched.append(known[tests_id])
        return known[tests_id].model_dump_json().encode()

    cache = tests_cache.cached_tests(fetch)
    for tests in (a, b, a, c, a, b, huge, huge):
        assert cache("run", tests.id) == tests
    assert fetched == [a, b, c, b, huge]


def test_small_tests_count_for_the_memory_that_they_take(monkeypatch):
    monkeypatch.setattr(tests_cache, "MAX_BYTES", 100_000)
    known = {tests.id: tests for tests in (Tests(cases=[Case(input="", output=n)] * 3) for n in range(900))}
    cache = tests_cache.cached_tests(lambda _, tests_id: known[tests_id].model_dump_json().encode())
    cache("run", next(iter(known)))
    tracemalloc.start()
    try:
        for tests_id in known:
            cache("run", tests_id)
        assert tracemalloc.get_traced_memory()[0] < 150_000
    finally:
        tracemalloc.stop()
