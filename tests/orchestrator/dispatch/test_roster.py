from orchestrator.dispatch.roster import Roster
from workers.cluster.board import Advert, Caps
from workers.contract import Limits, Toolchain
from workers.judge import judge_version


def worker(compiler, slots, paused=None):
    toolchain = Toolchain(judge=judge_version(), sandbox="docker", machine="", libc="", compiler=compiler, python="")
    return Advert(name=compiler, toolchain=toolchain, caps=Caps(), slots=slots, paused=paused)


def chosen(adverts, preferred=None):
    roster = Roster([Limits()], preferred, None, print)
    roster.update(adverts, [])
    return [member.name for member in roster.members]


def test_the_toolchain_is_the_runs_own_else_the_largest_that_is_staying():
    assert chosen([worker("12", 2), worker("14", 8)]) == ["14"]
    assert chosen([worker("12", 2), worker("14", 8)], worker("12", 1).toolchain) == ["12"]
    assert chosen([worker("12", 2), worker("14", 8, "it is shutting down")]) == ["12"]
