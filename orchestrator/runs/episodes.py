"""An agent's episode: ask the model, run its commands, and ask again, until its workspace holds the answer.

Each reply is stored, and each turn with what it changed, under the request that led to it. So an episode that is
resumed, or has other limits, goes through the same steps again without a model or a sandbox.
"""

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing
from typing import TypeVar

from gauntlet_workers.contract import Opening, Result, Rules
from orchestrator.dispatch.dispatcher import Dispatcher, Life
from orchestrator.extraction.workspace import answer_in
from orchestrator.generation import shell
from orchestrator.generation.config import Agent, ModelEntry
from orchestrator.generation.endings import is_cut_off
from orchestrator.generation.faults import ContextError, ModelError
from orchestrator.generation.prompts import Messages, workspace_key
from orchestrator.generation.reply import Ending, Reply
from orchestrator.generation.token_limits import has_outgrown_ollama
from orchestrator.records.episodes import Call, Effect, Turn, commands_in
from orchestrator.records.runs import Run, Try
from orchestrator.records.samples import Sample
from orchestrator.runs.planning import workspace_rules
from orchestrator.runs.replies import Answered, ReplyFetcher
from orchestrator.runs.workspace import RemoteWorkspace, UnjudgedError
from orchestrator.store.claims import claim_request
from orchestrator.store.writer import Store
from orchestrator.suites.exported import tools
from orchestrator.suites.model import Suite

_RETRY_SECONDS = 0.5
Number = TypeVar("Number", int, float)


class Episodes:
    """A model has as many at once as its `concurrency`. All but `under_way` is for the dispatcher's thread."""

    def __init__(
        self, store: Store, run: Run, suites: Mapping[str, Suite], replies: ReplyFetcher, dispatcher: Dispatcher
    ) -> None:
        self.store, self.run, self.suites, self.replies, self.dispatcher = store, run, suites, replies, dispatcher
        self._models, self._playing = run.spec.models, dict[int, _Player]()
        self._seats = Counter[str]()
        self._waiting = defaultdict[str, deque[Future[None]]](deque)

    def is_agent(self, model: str) -> bool:
        return model in self._models and self._models[model].agent is not None

    @property
    def under_way(self) -> list[str]:
        return [player.label for player in self._playing.values()]

    def play(self, one: Try) -> Life[Result | None]:
        """Unless that ends in a failure, the try then has its answer."""
        label, entry, key = one.sample.model, self._models[one.sample.model], str(one.sample.request)
        yield self._seat(label, entry.concurrency)
        with ExitStack() as stack:
            stack.callback(self._leave, label)
            yield from _claim(self.store, key, stack)
            if found := self.store.find_reply(key):
                self.replies.budget.charge(label, found[1].cost, is_one_reply=False)
            else:
                self._playing[one.seq] = player = stack.enter_context(closing(_Player(self, one.sample, entry)))
                stack.callback(self._playing.pop, one.seq)
                try:
                    self.store.save_reply(key, (yield from player.play()))
                except UnjudgedError as error:
                    return error.result
                except ModelError as error:
                    return self.replies.failure(label, error)
        self.store.take_up_reply(self.run, one.seq, 0, key)
        return None

    def _seat(self, model: str, seats: int) -> Future[None]:
        seat = Future[None]()
        if self._seats[model] < seats:
            self._seats[model] += 1
            seat.set_result(None)
        else:
            self._waiting[model].append(seat)
        return seat

    def _leave(self, model: str) -> None:
        if self._waiting[model]:
            self._waiting[model].popleft().set_result(None)
        else:
            self._seats[model] -= 1


def _claim(store: Store, key: str, stack: ExitStack) -> Life[None]:
    """Another process may be in the middle of the same episode."""
    while True:
        try:
            return stack.enter_context(claim_request(store.folder, key))
        except BlockingIOError:
            threading.Timer(_RETRY_SECONDS, (later := Future[None]()).set_result, [None]).start()
            yield later


class _Player:
    """Of one episode."""

    def __init__(self, of: Episodes, sample: Sample, entry: ModelEntry) -> None:
        assert entry.agent is not None
        self._store, self._fetcher, self._sample, self._entry = of.store, of.replies, sample, entry
        self._agent: Agent = entry.agent
        self._suite = suite = of.suites[sample.suite]
        self._task = task = suite.by_id[sample.task_id]
        self._key, self._place = str(sample.request), workspace_key(entry, suite, task)
        self._turns, self._replies = list[Turn](), list[Reply]()
        self._stored = of.store.turn_count(self._key)
        rules: Rules = workspace_rules(of.run.spec, suite, task, entry.agent.command_timeout)
        seconds = entry.agent.command_timeout
        self._workspace = RemoteWorkspace(of.dispatcher, task.tests_in(suite), rules, seconds, self._opening)

    @property
    def label(self) -> str:
        model, suite, task, number, *_ = self._sample
        return f"{model}, {suite} task {task}, sample {number}, step {commands_in(self._turns) + 1}"

    def play(self) -> Life[Reply]:
        messages = self._fetcher.prompt(self._sample)
        self._turns += [Turn(role=message["role"], text=message["content"]) for message in messages]
        while (ending := self._limit_reached(messages) or (yield from self._step(messages))) is None:
            pass
        replies = self._replies
        return Reply(
            text=answer_in(self._workspace.changes, self._task, self._suite),
            finish_reason=replies[-1].finish_reason if replies else None,
            prompt_tokens=_total(one.prompt_tokens for one in replies),
            completion_tokens=_total(one.completion_tokens for one in replies),
            cost=_total(one.cost for one in replies),
            seconds=sum(one.seconds for one in replies),
            cached_tokens=sum(one.cached_tokens or 0 for one in replies),
            steps=commands_in(self._turns),
            ending=ending,
        )

    def close(self) -> None:
        self._workspace.close()

    def _opening(self) -> Opening:
        start = self._task.starting_tree(self._suite)
        return Opening(start=start.as_answer, tools=tools(start.project, self._task))

    def _limit_reached(self, messages: Messages) -> Ending | None:
        agent, costs, model = self._agent, [one.cost for one in self._replies], self._sample.model
        if None in costs and agent.max_cost is not None and self._entry.script is None:
            notice = f"Warning: the price of {model} is unknown, so no episode ends at a cost. Give it a `price`."
            self._fetcher.tell_once(f"price {model}", notice)
        if commands_in(self._turns) >= agent.steps:
            return Ending.STEPS
        if costs and agent.max_cost is not None and 0 < sum(filter(None, costs)) >= agent.max_cost:
            return Ending.COST
        return Ending.CONTEXT if has_outgrown_ollama(self._entry, self._replies, messages) else None

    def _step(self, messages: Messages) -> Life[Ending | None]:
        """It adds to the messages."""
        fetcher, sample, is_stored = self._fetcher, self._sample, len(self._turns) < self._stored
        is_new = not (self._replies or fetcher.is_stopped(sample.model) or fetcher.is_stored(sample, messages))
        asked = fetcher.ask_step(sample, messages.copy(), is_counted=is_stored)
        if is_new:  # while the model thinks
            yield from self._workspace.open(f"{self.label}: opening the workspace")
        if not isinstance(answer := (yield asked), Answered):
            if isinstance(answer, ContextError):
                return Ending.CONTEXT
            raise UnjudgedError(answer)
        key, reply = answer
        wishes = shell.wishes(reply, self._agent.tools)
        due = min(len(wishes), self._agent.steps - commands_in(self._turns))
        found = self._store.find_turn(self._key, key, self._place)
        if found and commands_in(found[:1]) == due:
            calls, effect = found[0].calls, found[1]
            self._workspace.apply(effect)
        else:
            calls, effect = yield from self._run(wishes, due)
        spent = {name: getattr(reply, name) for name in ("prompt_tokens", "cached_tokens", "completion_tokens", "cost")}
        turn = Turn(text=reply.text, reasoning=reply.reasoning.text if reply.reasoning else "", calls=calls, **spent)
        if not (is_stored and found == (turn, effect)):
            self._store.save_turn(self._key, self._turns, turn, key, self._place, effect)
        self._turns.append(turn)
        self._replies.append(reply)
        if not wishes:
            return Ending.CONTEXT if is_cut_off(reply.finish_reason) else Ending.FINISHED
        messages += shell.exchange(reply, wishes, [call.output or "" for call in calls], self._agent.tools)
        return None

    def _run(self, wishes: Sequence[shell.Wish], due: int) -> Life[tuple[tuple[Call, ...], Effect]]:
        calls, whole = list[Call](), Effect()
        for wish in wishes[:due]:
            if wish.fault or not wish.command.strip():
                output = f"[The command was not run: {wish.fault or 'it is empty'}.]"
            else:
                output, effect = yield from self._workspace.run(wish.command, self.label)
                whole = effect.but(files=whole.files | effect.files)
            calls.append(Call(command=wish.command, output=output))
        return (*calls, *(Call(command=wish.command) for wish in wishes[due:])), whole


def _total(numbers: Iterable[Number | None]) -> Number | None:
    """Unknown if any is."""
    known = list(numbers)
    return None if None in known else sum(filter(None, known))
