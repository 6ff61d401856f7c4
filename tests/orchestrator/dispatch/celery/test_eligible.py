from gauntlet_workers.cluster.state import Caps, Heartbeat
from gauntlet_workers.contract import Compiler, Limits, Toolchain
from gauntlet_workers.judging.version import judge_version
from orchestrator.dispatch.celery.eligible import EligibleWorkers
from orchestrator.dispatch.session import Needs


def toolchains(**versions):
    return {
        Compiler(name): Toolchain(judge=judge_version(), sandbox="docker", machine="", libc="", compiler=one, python="")
        for name, one in versions.items()
    }


def worker(version, slots, paused=None):
    return Heartbeat(name=version, toolchains=toolchains(gfortran=version), caps=Caps(), slots=slots, paused=paused)


def chosen(heartbeats, preferred=None, required=False):
    eligible = EligibleWorkers(
        Needs([Limits()], toolchains(gfortran=preferred) if preferred else {}, required), None, print
    )
    eligible.update(heartbeats, [])
    return [member.name for member in eligible.members]


def test_the_toolchain_is_the_runs_own_else_the_largest_that_is_staying():
    assert chosen([worker("12", 2), worker("14", 8)]) == ["14"]
    assert chosen([worker("12", 2), worker("14", 8)], "12") == ["12"]
    assert chosen([worker("12", 2), worker("14", 8, "it is shutting down")]) == ["12"]


def test_a_required_toolchain_is_waited_for():
    assert chosen([worker("14", 8)], "12") == ["14"]
    assert chosen([worker("14", 8)], "12", required=True) == []


def test_each_compiler_has_its_own_workers_and_one_version():
    def having(name, slots, **versions):
        return worker(name, slots).but(toolchains=toolchains(**versions))

    plain, both = having("plain", 4, gfortran="12"), having("both", 2, gfortran="12", flang="22")
    older = having("older", 1, gfortran="12", flang="19")
    notices = []
    eligible = EligibleWorkers(Needs(compilers=tuple(Compiler)), None, notices.append)
    eligible.update([plain], [])
    eligible.say_if_waiting("B")
    assert list(eligible.toolchains) == [Compiler.GFORTRAN] and not eligible.all_served
    assert len(notices) == 1 and "No worker on B has flang" in notices[0] and "--compiler" in notices[0]
    eligible.update([plain, both, older], [])
    assert eligible.queues(Compiler.GFORTRAN) == {plain.queue_for(Compiler.GFORTRAN): 7}
    assert eligible.queues(Compiler.FLANG) == {both.queue_for(Compiler.FLANG): 2}
    assert "it has 19, and this run uses 22" in notices[1]
    eligible.update([plain, older], [])
    assert not eligible.queues(Compiler.FLANG)
