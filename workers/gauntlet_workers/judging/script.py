"""A script of ours in a sandbox, which answers each line that it is sent."""

from gauntlet_workers.sandbox.session import Limit, Outcome, Sandbox, SandboxOutOfMemoryError


class Script:
    def __init__(self, sandbox: Sandbox, name: str, cpu: float, seconds: float) -> None:
        self._sandbox, self._limits = sandbox, (cpu, seconds)
        self._argv = [sandbox.facts["interpreter"], "-SsB", f"/sandbox/{name}.py"]
        self.outcome: Outcome | None = None

    def exchange(self, line: bytes) -> bytes | None:
        """The answer, or None if the process has ended instead."""
        try:
            answer = self.outcome or self._sandbox.exchange(self._argv, line, *self._limits)
        except SandboxOutOfMemoryError:
            answer = Outcome(None, None, Limit.MEMORY, True, 0, 0, 0, 0, b"", b"")
        if isinstance(answer, Outcome):
            self.outcome = answer
            return None
        return answer

    def end(self) -> Outcome:
        self.outcome = self.outcome or self._sandbox.stop()
        return self.outcome
