"""Ending or stopping in good order when a scheduler or the user says so, or when the terminal goes away."""

import io
import signal
import sys
import threading
from typing import Any, NoReturn

_suspending = threading.Lock()


def stop_on_signals() -> None:
    """SIGTERM and SIGHUP end a run as Ctrl-C does. Under nohup, SIGHUP stays ignored."""
    signal.signal(signal.SIGTERM, _interrupt)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        signal.signal(signal.SIGHUP, _interrupt)
    if signal.getsignal(signal.SIGTSTP) is not signal.SIG_IGN:
        signal.signal(signal.SIGTSTP, _suspend)


def _suspend(*_: object) -> None:
    """Ctrl-Z waits for the end of a transaction, whose lock would keep other commands from the store."""

    def stop() -> None:
        from orchestrator.store.sharing import between_transactions

        try:
            between_transactions(lambda: signal.raise_signal(signal.SIGSTOP))
        finally:
            _suspending.release()

    if _suspending.acquire(blocking=False):
        threading.Thread(target=stop, daemon=True).start()


def _interrupt(*_: object) -> NoReturn:
    # The shell and the kernel each send a SIGHUP, and systemd sends one after SIGTERM. None may cut the clean-up short.
    signal.signal(signal.SIGHUP, lambda *_: None)
    raise KeyboardInterrupt


def outlive_stderr() -> None:
    """Notices and progress that nobody is left to read are dropped, so that they stop neither a run nor its end."""
    stream = sys.__stderr__
    if stream is not None and sys.stderr is stream:
        file = io.BufferedWriter(_Lossy(stream.fileno(), "w", closefd=False))
        sys.stderr = io.TextIOWrapper(file, stream.encoding, stream.errors, line_buffering=True)


class _Lossy(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)
