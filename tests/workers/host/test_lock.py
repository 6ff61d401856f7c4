import threading

from gauntlet_workers.host.lock import give_up, host_is_busy, reserve_host, share_host
from tests.support import wait_for


def test_a_race_waits_for_running_jobs_admits_no_new_ones_and_keeps_the_host_until_it_ends():
    timed, over = threading.Event(), threading.Event()

    def race():
        with reserve_host(lambda: None):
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
