"""The dispatcher alone, with the test in the place of a session."""

from concurrent.futures import Future

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import Job, Result, Rules, Tests, Verdict
from orchestrator.dispatch.dispatcher import Dispatcher, Together
from orchestrator.dispatch.session import JobRequest
from tests.orchestrator.conftest import TOOLCHAIN, TOOLCHAINS
from tests.support import main


class OneAtATime:
    """Each `collect` answers the oldest job, with its own text."""

    def __init__(self, window):
        self.toolchains, self.window = dict(TOOLCHAINS), window
        self.held, self.sent, self.events = {}, [], []

    def room(self):
        return self.window - len(self.held)

    def send(self, request):
        assert request.job.id not in self.held
        self.held[request.job.id] = request.job
        self.sent.append(request.job)

    def withdraw(self, job_id):
        del self.held[job_id]

    def collect(self, _):
        jobs = [self.held.pop(job_id) for job_id in list(self.held)[:1]]
        return {job.id: Result(verdict=Verdict.PASSED, stdout=job.answer.text) for job in jobs}

    def acknowledge(self):
        self.events.append("acknowledged")

    def wake(self):
        pass


def request(text):
    return JobRequest(Job(answer=main(text), tests="", rules=Rules(), toolchain=""), Tests(), "")


def call(texts):
    results = yield [request(text) for text in texts]
    return "".join(results[request(text).job.id].stdout for text in texts)


def dispatching(window=1, tick=lambda: None):
    session = OneAtATime(window)
    dispatcher = Dispatcher(lambda _: session.events.append("saved"), tick)
    dispatcher.session = session
    return dispatcher, session


def test_lives_take_turns_and_equal_jobs_are_sent_once():
    dispatcher, session = dispatching()
    ends = [dispatcher.start(call(texts)) for texts in ("abcdde", "x", "bye")]
    assert dispatcher.counts() == (10, 0)
    dispatcher.run()
    assert "".join(job.answer.text for job in session.sent) == "axbcyde"
    assert [end.result() for end in ends] == ["abcdde", "x", "bye"]
    assert session.events == ["saved", "acknowledged"] * 7


@given(
    st.lists(st.text("abcde", min_size=1, max_size=5) | st.sampled_from([None, None, 0]), max_size=30),
    st.integers(1, 3),
)
def test_every_life_that_is_not_cancelled_gets_all_its_results(steps, window):
    calls, steps = [], iter(steps)

    def tick():
        if isinstance(step := next(steps, None), str):
            calls.append((step, dispatcher.start(call(step))))
        elif step == 0 and calls:
            calls.pop(0)[1].cancel()

    dispatcher, session = dispatching(window, tick)
    dispatcher.run([call("vwxyz" * 2), call("0123456789")])
    assert [end.result(0) for _, end in calls] == [texts for texts, _ in calls]
    assert (dispatcher.counts(), session.held) == ((0, 0), {})


def test_cancelling_withdraws_only_the_jobs_that_no_other_life_wants():
    def tick():
        held.append("".join(job.answer.text for job in session.held.values()))
        gone.cancel()

    held = []
    dispatcher, session = dispatching(9, tick)
    gone, staying = dispatcher.start(call("abcd")), dispatcher.start(call("dx"))
    dispatcher.run()
    assert (held, staying.result()) == (["dbxc", "x", ""], "dx")


def test_a_job_in_hand_is_sent_again_when_the_toolchain_changes():
    other = TOOLCHAIN.but(compiler="another")
    dispatcher, session = dispatching(2, lambda: session.toolchains.update(dict.fromkeys(TOOLCHAINS, other)))
    end = dispatcher.start(call("ab"))
    dispatcher.run()
    assert [(job.answer.text, job.toolchain) for job in session.sent[1:]] == [("b", TOOLCHAIN.id), ("b", other.id)]
    assert end.result() == "ab"


def test_lives_begin_only_as_their_jobs_can_be_taken_and_share_their_bulk_work():
    alive, bulks, replied = [], [], Future()
    dispatcher, session = dispatching(tick=lambda: alive.append(len(dispatcher.lives)))
    replied.set_result("reply")
    keep = bulks.append

    def life(number):
        assert (yield replied) == "reply"
        yield Together(keep, [number])
        assert (yield request(str(number))).stdout == str(number)

    dispatcher.run(map(life, range(2000)))
    assert len(session.sent) == sum(map(len, bulks)) == 2000
    assert max(alive) < 700 and len(bulks) < 20


def test_what_has_finished_is_saved_when_the_loop_is_interrupted():
    def tick():
        raise KeyboardInterrupt

    dispatcher, session = dispatching(2, tick)
    with pytest.raises(KeyboardInterrupt):
        dispatcher.run([call("ab")])
    assert session.events.count("saved") == 2
