"""A sample's life: get its reply or its episode, judge that under every variant, and ask again while feedback can help.

The next step follows from the store alone, so a run that is resumed goes on in the middle of a conversation.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import pairwise

from gauntlet_workers.contract import Case, Kind, Result, Tests, Verdict, digest
from gauntlet_workers.grading.scales import floors
from orchestrator.dispatch.dispatcher import Life, Together
from orchestrator.dispatch.session import JobRequest
from orchestrator.extraction import Strategy
from orchestrator.extraction.chat import split_reasoning
from orchestrator.generation import feedback
from orchestrator.generation.endings import is_refusal
from orchestrator.generation.faults import ContextError
from orchestrator.generation.prompts import Messages
from orchestrator.generation.shown import shown_examples
from orchestrator.records.runs import FeedbackCheck, Planned, Run, Try
from orchestrator.records.samples import CUT_OFF, Sample
from orchestrator.runs.episodes import Episodes
from orchestrator.runs.planning import Planner
from orchestrator.runs.replies import ReplyFetcher
from orchestrator.store.writer import Store
from orchestrator.suites.model import Suite

_NOTHING_SAID = "(no answer)"  # providers refuse an empty message


class Lives:
    planner: Planner | None = None  # until the toolchains are known, and for ever in a run that only generates

    def __init__(
        self, store: Store, run: Run, suites: Mapping[str, Suite], replies: ReplyFetcher, episodes: Episodes
    ) -> None:
        self._episodes = episodes
        self._store, self._run, self._suites, self._replies = store, run, suites, replies
        self._plan: Callable[[list[Planned]], set[str]] = partial(store.plan, run)
        self._checks = cache(self._find_checks)
        # The other strategies lose right answers on purpose, and a model is not to be asked again for those.
        self._deciding = min(run.spec.variants, key=lambda variant: variant.extraction is not Strategy.AUTO)

    def of(self, tries: Sequence[Try]) -> Life[None]:
        seq, is_agent = tries[0].seq, self._episodes.is_agent(tries[0].sample.model)
        for one in tries[:-1]:
            yield from self._judge(one)
        while True:
            if (last := tries[-1]).sample.text is None:
                if is_agent:
                    failure = yield from self._episodes.play(last)
                else:
                    failure = yield self._replies.ask(last, tries[0].sample, _further(tries))
                if isinstance(failure, ContextError):  # the conversation ends with the reply before
                    return self._store.drop_try(self._run, seq, last.round)
                if isinstance(failure, Result):
                    variants = self._run.spec.variants
                    yield Together(
                        self._plan, [Planned(seq, v, None, None, failure, round=last.round) for v in variants]
                    )
                    return
            else:
                yield from self._judge(last)
                if is_agent or last.round >= self._run.spec.feedback_rounds:
                    return
                if not (told := (yield from self._check(last))):
                    return
                cut_off = last.sample.finish_reason == CUT_OFF
                key, message = digest(f"{told[0]} {cut_off}"), feedback.message(told[1], cut_off)
                self._store.add_try(self._run, seq, last.round + 1, key, message)
            (tries,) = self._store.conversations(self._run, [seq])

    def _judge(self, one: Try) -> Life[None]:
        """On the hidden tests. Nothing here decides what is asked."""
        if planner := self.planner:
            yield from self._settle([planner.plan(one, d.row.variant) for d in one.entries if d.result is None])

    def _settle(self, plans: list[tuple[Planned, JobRequest | None]]) -> Life[None]:
        wanted = (yield Together(self._plan, [planned for planned, _ in plans])) if plans else ()
        yield [request for _, request in plans if request and request.job.id in wanted]

    def _check(self, one: Try) -> Life[tuple[str, str] | None]:
        """What names the try's failure on the examples that its prompt shows, and the words for it."""
        assert self.planner is not None
        if is_refusal(one.sample.finish_reason):
            return None
        suite, one = self._suites[one.sample.suite], one._replace(sample=one.sample._replace(text=_answer(one.sample)))
        examples, checks = self._checks(one.sample.model, suite.name, one.sample.task_id)
        for check in checks.items():
            planned, request = self.planner.plan(one, self._deciding, check)
            if request is None:
                return feedback.of_no_job(planned.result)
            if (result := _result(one, check[0])) is None:
                yield from self._settle([(planned, request)])
                result = _result(next(self._store.conversations(self._run, [one.seq]))[-1], check[0])
            if result is None or result.verdict is Verdict.UNJUDGED:
                return None
            shown = examples if check[0] is FeedbackCheck.PASSES_EXAMPLES else ()
            if words := feedback.complaint(
                suite, suite.by_id[one.sample.task_id], planned.program or "", shown, result
            ):
                return f"{request.job.id} {result.verdict} {result.test}", words
        return None

    def _find_checks(self, model: str, name: str, task_id: str) -> tuple[Sequence[Case], dict[FeedbackCheck, Tests]]:
        """The examples that can be run, and the tests of each check, in the order in which they are tried."""
        generation, suite = self._run.spec.generation, self._suites[name]
        assert generation is not None
        task = suite.by_id[task_id]
        whole, checks = task.tests_in(suite), {}
        # A driver with no tests is itself the hidden test, so it runs no example.
        examples = shown_examples(generation, generation.by_label[model], suite, task) if task.cases else []
        if task.kind is not Kind.PROGRAM or not examples:  # so that the compiler's messages quote nothing hidden
            checks[FeedbackCheck.COMPILES] = task.build_tests(suite)
        if examples:
            scales = floors((*whole.cases, *whole.workloads, *examples), whole.compare)
            checks[FeedbackCheck.PASSES_EXAMPLES] = whole.but(cases=examples, workloads=(), floors=scales)
        return examples, checks


def _result(one: Try, check: FeedbackCheck) -> Result | None:
    return one.checks.get(check, (None, None))[1]


def _further(tries: Sequence[Try]) -> Messages:
    """What follows the sample's own prompt."""
    messages = []
    for before, one in pairwise(tries):
        answer = _answer(before.sample)
        messages.append({"role": "assistant", "content": answer if answer.strip() else _NOTHING_SAID})
        messages.append({"role": "user", "content": one.message or ""})
    return messages


def _answer(sample: Sample) -> str:
    """A reply of store format 1 may still hold its reasoning."""
    return split_reasoning(sample.text or "", sample.finish_reason == CUT_OFF)[0]
