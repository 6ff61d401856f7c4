from gauntlet_workers.cluster import tests_cache
from gauntlet_workers.contract import Case, Tests


def test_it_is_bounded_in_bytes_and_empties_when_a_run_ends(monkeypatch):
    monkeypatch.setattr(tests_cache, "MAX_BYTES", 2500)
    a, b, c, huge = (Tests(cases=[Case(input="x" * size, output=1)]) for size in (1000, 1001, 1002, 9000))
    known, fetched = {tests.id: tests for tests in (a, b, c, huge)}, []

    def fetch(_, tests_id):
        fetched.append(known[tests_id])
        return known[tests_id].model_dump_json().encode()

    cache = tests_cache.TestsCache(fetch)
    for tests in (a, b, a, c, a, b, huge, huge):
        assert cache.get("run", tests.id) == tests
    cache.forget("run")
    cache.get("run", huge.id)
    assert fetched == [a, b, c, b, huge, huge]
