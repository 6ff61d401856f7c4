"""Our own faults: retried, then unjudged, never cached and never held against a model."""

import pytest

import orchestrator
from gauntlet_workers.errors import SandboxLostError
from gauntlet_workers.judging.kinds.program import ProgramTrial
from orchestrator.records.runs import State
from orchestrator.records.spec import Placement
from orchestrator.runs import lifecycle
from orchestrator.runs.progress import Watcher
from orchestrator.store.writer import Store
from tests.support import read_lines, slow_work


@pytest.mark.parametrize(("faults", "verdict"), [(2, "passed"), (3, "unjudged")])
def test_a_fault_gets_three_tries(tmp_path, monkeypatch, faults, verdict):
    (responses, suite), _ = slow_work(tmp_path, 3, 0)
    real, left = ProgramTrial.judge, iter(range(faults))

    def faulty(self):
        if "work 1" in self.job.answer.text and next(left, None) is not None:
            raise SandboxLostError("gone")
        return real(self)

    monkeypatch.setattr(ProgramTrial, "judge", faulty)
    report = orchestrator.score(read_lines(responses), suite, sandbox="bubblewrap")
    assert [sample["verdict"] for sample in report.samples] == ["wrong_output", verdict, "passed"]
    assert report.complete == (verdict == "passed")
    assert report.scores[0].pass_at[1] == pytest.approx(2 / 3 if report.complete else 1 / 2)
    with Store() as store:
        lifecycle.resume(store, store.run(report.id), Placement(), Watcher())
    assert [sample["verdict"] for sample in orchestrator.load_run().samples] == ["wrong_output", "passed", "passed"]


@pytest.mark.parametrize("moment", ["begin_attempt", "end"])
def test_a_cancel_at_the_first_or_the_last_moment_is_kept(tmp_path, monkeypatch, moment):
    (responses, suite), _ = slow_work(tmp_path, 1, 0)
    real = getattr(Store, moment)

    def cancelled_just_before(self, run, *rest):
        self.set_state(run, State.CANCELLED)
        real(self, run, *rest)

    monkeypatch.setattr(Store, moment, cancelled_just_before)
    assert orchestrator.score(read_lines(responses), suite, sandbox="bubblewrap").document["state"] == "cancelled"
