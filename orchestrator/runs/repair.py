"""Repair rounds: the follow-up work of a sample that does not compile, or fails an example that its prompt shows.

A conversation's next step follows from the store alone, so a run that is resumed goes on in the middle of it.
"""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import pairwise

from gauntlet_workers.contract import Compiler, Result, Tests, Toolchain, Verdict, digest
from orchestrator.dispatch.session import JobRequest
from orchestrator.extraction import Strategy
from orchestrator.extraction.chat import split_reasoning
from orchestrator.generation import feedback
from orchestrator.generation.endings import is_refusal
from orchestrator.generation.faults import ModelError
from orchestrator.generation.shown import shown_examples
from orchestrator.records.runs import Run, Unplanned
from orchestrator.records.samples import CUT_OFF, Sample
from orchestrator.records.turns import COMPILES, Turn, TurnEntry
from orchestrator.runs.checks import Checks, checks_for
from orchestrator.runs.planning import Planner, job_for, program_of
from orchestrator.runs.replies import ReplyFetcher, request_failed
from orchestrator.store.turns import TurnStore
from orchestrator.store.writer import Store
from orchestrator.suites.model import Suite

_STEPS_AT_ONCE = 25
_NOTHING_SAID = "(no answer)"  # providers refuse an empty message


class Repairs:
    def __init__(
        self,
        store: Store,
        run: Run,
        suites: Mapping[str, Suite],
        toolchains: Mapping[Compiler, Toolchain],
        replies: ReplyFetcher,
        queue: Callable[[JobRequest], None],
    ) -> None:
        self._store, self._turns, self._spec, self._suites = store, TurnStore(store, run), run.spec, suites
        self._planner, self._replies, self._queue = Planner(run.spec, suites, toolchains), replies, queue
        self._uses = {use.name: use for use in run.spec.suites}
        # The other strategies lose right answers on purpose, and a model is not to be asked again for those.
        self._deciding = next(
            (one for one in run.spec.variants if one.extraction is Strategy.AUTO), run.spec.variants[0]
        )
        self._checks = cache(self._find_checks)
        self.total = store.sample_count(run)
        self._ready = deque(range(self.total))
        self._waiting: dict[str, list[int]] = {}  # conversations, by the job or the request that they wait for
        self._awaited: dict[int, set[str]] = {}

    @property
    def left(self) -> int:
        """Conversations that have not ended."""
        return len(self._ready) + len(self._awaited)

    @property
    def can_step(self) -> bool:
        return bool(self._ready)

    def step(self) -> None:
        for request, failure in self._replies.take_turns():
            for seq in self._waiting[request] if failure else ():
                self._fail(seq, self._turns.conversation(seq)[-1], failure)
            self._wake(request)
        for _ in range(min(_STEPS_AT_ONCE, len(self._ready))):
            seq = self._ready.popleft()
            while self._advance(seq):
                pass

    def save(self, results: Mapping[str, Result]) -> None:
        own = {job: result for job, result in results.items() if job in self._waiting}
        if own:
            self._turns.save_results(own)
        for job in own:
            self._wake(job)

    def _wait(self, seq: int, what: str) -> None:
        if what not in self._awaited.setdefault(seq, set()):
            self._awaited[seq].add(what)
            self._waiting.setdefault(what, []).append(seq)

    def _wake(self, what: str) -> None:
        for seq in self._waiting.pop(what):
            self._awaited[seq].remove(what)
            if not self._awaited[seq]:
                del self._awaited[seq]
                self._ready.appendleft(seq)

    def _advance(self, seq: int) -> bool:
        """Take one step. True if the next can follow at once."""
        turns = self._turns.conversation(seq)
        for turn in turns[1:]:
            if turn.sample.text is not None:
                self._judge(seq, turn)
        last = turns[-1]
        if last.sample.text is None:
            go_on = last.round > 0 and not last.results and self._ask(seq, turns)
        else:
            go_on = last.round < self._spec.feedback_rounds and self._check(seq, last)
        return go_on and seq not in self._awaited

    def _ask(self, seq: int, turns: Sequence[Turn]) -> bool:
        further = []
        for before, turn in pairwise(turns):
            answer = _answer(before.sample)
            further.append({"role": "assistant", "content": answer if answer.strip() else _NOTHING_SAID})
            further.append({"role": "user", "content": turn.message or ""})
        try:
            request = self._replies.key_of(turns[0].sample, further)
        except ModelError as error:
            self._fail(seq, turns[-1], request_failed(str(error)))
            return False
        if self._store.has_reply(request):
            self._turns.take_up_reply(seq, turns[-1].round, request)
            return True
        if self._replies.has_overflowed(request):  # the conversation ends with the reply before
            self._turns.drop_turn(seq, turns[-1].round)
            return False
        if request not in self._waiting:
            self._replies.ask_again(turns[0].sample, further, request)
        self._wait(seq, request)
        return False

    def _fail(self, seq: int, turn: Turn, result: Result | None) -> None:
        places = range(len(self._spec.variants))
        self._turns.plan([TurnEntry(seq, turn.round, place, None, None, result) for place in places])

    def _judge(self, seq: int, turn: Turn) -> None:
        """On the hidden tests, under every variant. Nothing here decides what is asked."""
        plans = []
        for place, variant in enumerate(self._spec.variants):
            if place not in turn.results:
                planned, request = self._planner.plan(Unplanned(seq, variant, turn.sample))
                plans.append((TurnEntry(seq, turn.round, place, *planned[2:]), request))
        if plans:
            self._send(seq, plans)

    def _send(self, seq: int, plans: Sequence[tuple[TurnEntry, JobRequest | None]]) -> None:
        wanted = self._turns.plan([entry for entry, _ in plans])
        for _, request in plans:
            if request and request.job.id in wanted:
                self._wait(seq, request.job.id)
                self._queue(request)

    def _check(self, seq: int, turn: Turn) -> bool:
        """Plan the next check of the last reply, or the turn that follows from one."""
        sample, variant = turn.sample, self._deciding
        suite = self._suites[sample.suite]
        task = suite.by_id[sample.task_id]
        if is_refusal(sample.finish_reason) or self._uses[suite.name].why_unavailable(task, variant.build):
            return False
        program = program_of(sample._replace(text=_answer(sample)), variant.extraction, suite)
        if not program.strip():
            return self._tell(seq, turn, "", feedback.NO_CODE)
        checks = self._checks(sample.model, suite.name, task.id)
        for kind, tests in checks.tests.items():
            request, result = self._request(sample, program, tests, kind), turn.results.get(kind)
            if result is None:
                reusable = self._planner.is_reusable(request)
                self._send(seq, [(TurnEntry(seq, turn.round, kind, program, request.job.id, None, reusable), request)])
                return True
            if result.verdict is Verdict.UNJUDGED:
                return False
            if result.verdict is Verdict.PASSED:
                continue
            if kind == COMPILES or (task.driver is None and result.test is None and result.reason != "memory"):
                complaint = feedback.of_build(suite, task, program, result)
            elif result.test is None and result.reason == "memory":  # it took the sandbox down with it
                complaint = "Your code uses too much memory on the examples."
            else:
                complaint = feedback.of_example(task, program, checks.examples[result.test or 0], result)
            if complaint:
                return self._tell(seq, turn, f"{request.job.id} {result.verdict} {result.test}", complaint)
        return False

    def _request(self, sample: Sample, program: str, tests: Tests, kind: int) -> JobRequest:
        suite, build = self._suites[sample.suite], self._deciding.build
        task, toolchain = suite.by_id[sample.task_id], self._planner.toolchains[build.compiler]
        job = job_for(program, suite, task, self._uses[suite.name], toolchain, build)
        label = f"{sample.model}, {suite.name} task {task.id}, sample {sample.number}, check for repair"
        return JobRequest(job.but(tests=tests.id, build_only=kind == COMPILES), tests, label)

    def _tell(self, seq: int, turn: Turn, failure: str, complaint: str) -> bool:
        cut_off = turn.sample.finish_reason == CUT_OFF
        self._turns.add_turn(seq, turn.round + 1, digest(f"{failure} {cut_off}"), feedback.message(complaint, cut_off))
        return True

    def _find_checks(self, model: str, suite_name: str, task_id: str) -> Checks:
        generation, suite = self._spec.generation, self._suites[suite_name]
        assert generation is not None
        task = suite.by_id[task_id]
        return checks_for(suite, task, shown_examples(generation, generation.by_label[model], suite, task))


def _answer(sample: Sample) -> str:
    """A reply that an earlier release stored may still hold its reasoning."""
    return split_reasoning(sample.text or "", sample.finish_reason == CUT_OFF)[0]
