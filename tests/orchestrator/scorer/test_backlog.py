from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import Result, Verdict
from orchestrator.scorer.backlog import Backlog, Call
from orchestrator.scorer.cache import ResultCache


def call_of(jobs):
    return Call([SimpleNamespace(job=SimpleNamespace(id=job)) for job in jobs])


def test_calls_take_turns_and_equal_jobs_are_sent_once():
    backlog = Backlog()
    for jobs in ("abcdde", "x", "bye"):
        backlog.add(call_of(jobs))
    assert backlog.counts() == (10, 0)
    assert "".join(request.job.id for request in iter(backlog.next, None)) == "axbcyde"
    assert backlog.counts() == (0, 10)


@given(st.lists(st.text("abcde", min_size=1, max_size=5) | st.sampled_from([0, 0, 1, 2]), max_size=40))
def test_every_call_that_is_not_dropped_gets_all_its_results(steps):
    backlog, open_calls, sent = Backlog(), [], []
    for step in [*steps, *[0, 1] * 12]:
        if isinstance(step, str):
            open_calls.append(call_of(step))
            backlog.add(open_calls[-1])
        elif step == 0 and (request := backlog.next()):
            assert request.job.id not in sent
            sent.append(request.job.id)
        elif step == 1 and sent:
            job = sent.pop(0)
            for call in backlog.answer(job, job.upper()):
                open_calls.remove(call)
                assert call.results == {request.job.id: request.job.id.upper() for request in call.requests}
        elif step == 2 and open_calls:
            for job in backlog.drop(open_calls.pop(0)):
                sent.remove(job)
        assert set(sent) <= {job for call in open_calls for job in call.missing}
    assert (open_calls, backlog.counts(), backlog.next()) == ([], (0, 0), None)


def test_the_cache_keeps_to_its_bytes_and_keeps_what_was_used_last():
    cache, result = ResultCache(5000), Result(verdict=Verdict.COMPILE_ERROR, message="é" * 600)
    for key in "abcdefg":
        cache.put(key, result)
        assert cache.get("a") == result
        assert 1200 < cache.bytes <= 5000
    cache.put("h", Result(verdict=Verdict.UNJUDGED))
    assert [key for key in "abcdefgh" if cache.get(key)] == ["a", "f", "g"]
