import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from gauntlet_workers.host import lock
from gauntlet_workers.host.lock import HostBusyError, give_up, host_is_busy, reserve_host, share_host
from tests.support import wait_for


def test_a_race_waits_for_running_jobs_admits_no_new_ones_and_keeps_the_host_until_it_ends():
    timed, over = threading.Event(), threading.Event()

    def race():
        with reserve_host(lambda _: None):
            timed.set()
            over.wait(60)

    with share_host(give_up), share_host(give_up):
        racer = threading.Thread(target=race)
        racer.start()
        wait_for(host_is_busy)
        assert not timed.wait(0.2)
    assert timed.wait(60)
    assert host_is_busy()
    over.set()
    racer.join()
    assert not host_is_busy()


HOLDER = """
import sys, time
from gauntlet_workers.host import lock
with getattr(lock, sys.argv[1])(print):
    print(flush=True)
    time.sleep(300)
"""


@pytest.mark.parametrize(("holds", "wants"), [("share_host", reserve_host), ("reserve_host", share_host)])
def test_a_holder_is_named_while_it_runs_and_blocks_nobody_once_it_is_stopped(holds, wants):
    told = []

    def stop_it(why):
        told.append(why)
        assert len(told) < 2000
        holder.send_signal(signal.SIGSTOP)

    with subprocess.Popen([sys.executable, "-c", HOLDER, holds], stdout=subprocess.PIPE) as holder:
        try:
            holder.stdout.readline()
            with wants(stop_it):
                assert f"(process {holder.pid})" in told[0]
        finally:
            holder.kill()


def test_a_race_that_waits_for_a_job_without_end_lets_others_in_and_says_why(monkeypatch):
    monkeypatch.setattr(lock, "DRAIN_SECONDS", 0.2)
    busy = []

    def on_wait(why):
        busy.append(host_is_busy())
        if "is its submitter stopped?" in why:
            raise HostBusyError

    with share_host(give_up), pytest.raises(HostBusyError), reserve_host(on_wait):
        pass
    assert (busy[0], busy[-1]) == (True, False)


def test_the_folders_are_kept_young_and_made_again_when_removed():
    assert not host_is_busy()
    root = Path(os.environ["ORCHESTRATOR_LOCKS"])
    for folder in (*root.iterdir(), root):
        os.utime(folder, (0, 0))
    lock.refresh_folders()
    assert all(folder.stat().st_mtime > 0 for folder in (*root.iterdir(), root))
    shutil.rmtree(root)
    assert not host_is_busy()
