import pytest

from gauntlet_workers.judging.self_test import prove_kernel_limits


def holds_cpus(judge, monkeypatch, share):
    """The proof of `--cpus`, where each program gets that share of a core."""
    really = judge.judge

    def slowed(*arguments):
        return really(*arguments).but(cpu_s=share, wall_s=1)

    monkeypatch.setattr(judge, "judge", slowed)
    return {proof.claim: proof.holds for proof in prove_kernel_limits(judge)}["the kernel holds a program to --cpus"]


@pytest.mark.parametrize("share", [0.1, 0.9])
def test_cpus_is_proven_only_by_a_quota_that_is_felt_however_busy_the_host(attempt, monkeypatch, share):
    has_quota = attempt.judge.backend.name == "docker"
    assert holds_cpus(attempt.judge, monkeypatch, share) == (has_quota and share < 0.25)
