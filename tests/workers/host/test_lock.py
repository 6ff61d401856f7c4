import threading

from gauntlet_workers.host.lock import Reservation, host_is_busy, share_host
from tests.support import wait_for


def test_a_race_waits_for_running_jobs_admits_no_new_ones_and_keeps_the_host_between_turns():
    reservation, timed = Reservation(), threading.Event()

    def race():
        with reservation.turn():
            timed.set()

    with share_host(), share_host():
        racer = threading.Thread(target=race)
        racer.start()
        wait_for(host_is_busy)
        assert not timed.wait(0.2)
    racer.join()
    assert timed.is_set()
    reservation.release(idle_seconds=60)
    assert host_is_busy()
    reservation.release()
    assert not host_is_busy()
