from gauntlet_workers.cluster.state import Caps, Heartbeat
from gauntlet_workers.contract import Limits, Toolchain
from gauntlet_workers.judging.version import judge_version
from orchestrator.dispatch.celery.eligible import EligibleWorkers
from orchestrator.dispatch.session import Needs


def worker(compiler, slots, paused=None):
    toolchain = Toolchain(judge=judge_version(), sandbox="docker", machine="", libc="", compiler=compiler, python="")
    return Heartbeat(name=compiler, toolchain=toolchain, caps=Caps(), slots=slots, paused=paused)


def chosen(heartbeats, preferred=None, required=False):
    eligible = EligibleWorkers(Needs([Limits()], preferred, required), None, print)
    eligible.update(heartbeats, [])
    return [member.name for member in eligible.members]


def test_the_toolchain_is_the_runs_own_else_the_largest_that_is_staying():
    assert chosen([worker("12", 2), worker("14", 8)]) == ["14"]
    assert chosen([worker("12", 2), worker("14", 8)], worker("12", 1).toolchain) == ["12"]
    assert chosen([worker("12", 2), worker("14", 8, "it is shutting down")]) == ["12"]


def test_a_required_toolchain_is_waited_for():
    assert chosen([worker("14", 8)], worker("12", 1).toolchain) == ["14"]
    assert chosen([worker("14", 8)], worker("12", 1).toolchain, required=True) == []
