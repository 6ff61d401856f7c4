"""The conclusions, in sentences."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gauntlet_workers.contract import Verdict
from orchestrator.records.runs import State
from orchestrator.reports.differing_settings import differing_settings
from orchestrator.reports.names import entrant
from orchestrator.reports.text import count, dollars, duration, listed, percent, points, times
from orchestrator.scores.conclusions import Conclusion, Contender, Doubt, Lag, cheapest, conclusions
from orchestrator.scores.pairs import Side, are_rescorings
from orchestrator.scores.ranking import Ranking
from orchestrator.scores.speedups import FEWEST_TASKS
from orchestrator.scores.tags import weakest_tags

_NAMED = 10
_REPAIRS = 3  # the table of scores has the rest
_MOST_TASKS = 5000
# A cheaper model is advised only if the run rules out that it is further behind than this.
_BEARABLE_SHARE, _BEARABLE_RATIO = 0.15, 1.5


class Summary(NamedTuple):
    found: Sequence[Conclusion] = ()
    said: Sequence[str] = ()  # a point each, in a sentence or two


def summary(sides: Sequence[Side]) -> Summary:
    said = []
    if sides and are_rescorings(sides):
        newest = max((side.run for side in sides), key=lambda run: run.created)
        sides = [side for side in sides if side.run.id == newest.id]
        said.append(f"These runs hold the same replies, so the conclusions are those of the newest, {newest.id}.")
    if not any(side.score.tasks for side in sides):
        return Summary((), ["No sample has been judged, so there is nothing to conclude."])
    found = conclusions(sides)
    suites = dict.fromkeys(side.suite.name for side in sides if side.score.tasks)
    if not found:
        said.append("No task has been judged for all of these models, so none can be called the best.")
    elif len(found) > 1 and all(one.contenders[1:] and _achieves(one) for one in found):
        leaders = {one.best.score.model for one in found}
        said.append(f"{leaders.pop()} leads on every suite." if len(leaders) == 1 else "No model leads on every suite.")
    for one in found:
        said += [f"On {one.suite}: {point}" if len(suites) > 1 else point for point in _points(one)]
    if unfinished := list(dict.fromkeys(side.run.id for side in sides if side.run.state is not State.COMPLETE)):
        runs = f"Runs {listed(unfinished, _NAMED)} are" if unfinished[1:] else f"Run {unfinished[0]} is"
        said.append(f"{runs} not finished, so these conclusions may change.")
    return Summary(found, said)


def race_summary(ranking: Ranking) -> Summary:
    timed = [one for one in ranking.standings if one.median_s is not None]
    if not timed:
        return Summary((), ["No program has been found correct and timed."])
    first, *tied = (one for one in timed if one.rank == 1)
    said = [f"{entrant(first)} is the fastest correct program, at {duration(first.median_s)}."]
    if tied:
        said.append(f"The times cannot tell {listed([*map(entrant, tied)], _NAMED)} from it.")
    if (behind := next((one for one in timed if one.rank > 1), None)) and behind.median_s and first.median_s:
        said.append(f"The next, {entrant(behind)}, takes {times(behind.median_s / first.median_s)} as long.")
    if failed := [entrant(one) for one in ranking.standings if one.verdict not in (Verdict.PASSED, Verdict.UNJUDGED)]:
        said.append(f"{listed(failed, _NAMED)} {_are(failed)} not correct.")
    return Summary((), said)


def _achieves(found: Conclusion) -> bool:
    return found.best.passes > 0


def _points(found: Conclusion) -> Iterator[str]:
    choice = _advised(found) if _achieves(found) else None
    yield _lead(found) + (f" For its price, choose {choice.name}." if choice and choice is not found.best else "")
    yield from _repair(found)
    if _achieves(found):
        yield from _others(found)
        yield from _prices(found)
        yield from _doubt(found, found.doubt) if found.doubt else ()
        yield from _speed_aside(found)
    if weakness := " ".join(_weakness(found)):
        yield weakness
    yield from _variants(found)
    yield from _limits(found)


def _lead(found: Conclusion) -> str:
    best, *others = found.contenders
    where = count(best.score.tasks, "task") + (f" under {found.variant}" if found.variant else "")
    where += " after repair" * bool(found.rounds)
    if not others:
        return f"{best.name} passes {percent(best.passes)} of {where}."
    if not _achieves(found):
        return f"No model passes any of {where}."
    sure = all(one.lag is Lag.CLEAR for one in others)
    claim = "is best" if sure else "is probably best" if all(one.lag for one in others) else "scores highest"
    if found.by_speed and best.score.speed:
        return (
            f"{best.name} {claim}, by speed: its speed-up is {times(best.score.speedup)} on "
            f"{count(best.score.speed.tasks, 'speed task')}, against {times(others[0].score.speedup)} for "
            f"{others[0].name}. It passes {percent(best.passes)} of {where}, and passing does not separate the two."
        )
    if tied := [one.name for one in others if math.isclose(one.passes, best.passes)]:
        names = listed([best.name, *tied], _NAMED)
        return f"{names} tie for the highest score: each passes {percent(best.passes)} of {where}."
    lead = points(best.passes - others[0].passes)
    return f"{best.name} {claim}: it passes {percent(best.passes)} of {where}, {lead} more than {others[0].name}."


def _with_scores(found: Conclusion, contenders: Sequence[Contender]) -> str:
    def figures(one: Contender) -> str:
        return f"{times(one.score.speedup)}, passes " * found.by_speed + percent(one.passes)

    return listed([f"{one.name} ({figures(one)})" for one in contenders], _NAMED)


def _are(subjects: Sequence[object]) -> str:
    return "are" if subjects[1:] else "is"


def _others(found: Conclusion) -> Iterator[str]:
    best = found.best.name
    alike = found.lagging(Lag.UNSEEN)
    if any(found.by_speed or not math.isclose(one.passes, found.best.passes) for one in alike):
        yield f"These tasks cannot tell {_with_scores(found, alike)} from {best}."
    if doubtful := found.lagging(Lag.PROBABLE):
        yield (
            f"{_with_scores(found, doubtful)} {_are(doubtful)} probably behind {best}: luck does not explain the gap "
            "on these tasks, but they are too few to be sure of others."
        )
    if behind := found.lagging(Lag.CLEAR):
        yield f"{_with_scores(found, behind)} {_are(behind)} clearly behind {best}."


def _advised(found: Conclusion) -> Contender | None:
    """The cheapest of those that are level with the best, if all their prices are known."""
    level = [found.best, *found.lagging(Lag.UNSEEN)]
    choice, is_priced = cheapest(level), all(one.score.cost_per_task is not None for one in level)
    return choice if is_priced and (choice is found.best or _is_bearable(found)) else None


def _prices(found: Conclusion) -> Iterator[str]:
    best, level = found.best, [found.best, *found.lagging(Lag.UNSEEN)]
    choice, of_all = cheapest(level), cheapest(found.contenders)
    unknown = [one.name for one in level if one.score.cost_per_task is None]
    if choice and level[1:]:
        among = listed([one.name for one in level], _NAMED)
        said = f"Of {among}, the cheapest{' with a known price' * bool(unknown)} is {choice.name}, at {_cost(choice)}"
        rival = best if choice is not best else cheapest(level[1:])
        if rival and rival.score.cost_per_task is not None:
            said += f", against {_cost(rival)} for {rival.name}"
        yield f"{said}." + f" On this evidence, {choice.name} is the one to choose." * (_advised(found) is choice)
    elif choice:
        said = f"{best.name} costs {_cost(best)}."
        if of_all and of_all is not best:
            said += f" The cheapest, {of_all.name}, costs {_cost(of_all)}, but does worse."
        elif found.contenders[1:] and all(one.score.cost_per_task is not None for one in found.contenders):
            said += " No model is cheaper, so it is the one to choose."
        yield said
    if unknown and (level[1:] or of_all):
        what = f"prices of {listed(unknown, _NAMED)} are" if unknown[1:] else f"price of {unknown[0]} is"
        yield f'The {what} unknown. The setting "price" in a sweep gives {"them" if unknown[1:] else "it"}.'


def _cost(contender: Contender) -> str:
    return f"{dollars(contender.score.cost_per_task)} a task"


def _is_bearable(found: Conclusion) -> bool:
    at_worst = found.doubt.at_worst if found.doubt else None
    return at_worst is not None and at_worst <= (_BEARABLE_RATIO if found.by_speed else _BEARABLE_SHARE)


def _doubt(found: Conclusion, doubt: Doubt) -> Iterator[str]:
    best, rival, noun = found.best, doubt.rival.name, "speed task" if found.by_speed else "task"
    tasks = best.score.speed.tasks if found.by_speed and best.score.speed else best.score.tasks
    if doubt.at_worst is None:
        few = "One speed task is" if tasks == 1 else "Two speed tasks are"
        yield f"{few} too few to tell models apart, or to say how many would. Try 10 or more."
        return
    said = f"There are too few {noun}s to tell {best.name} from {rival} for certain."
    if doubt.rival is cheapest([best, *found.lagging(Lag.UNSEEN)]):
        gap = f"{times(doubt.at_worst)} as fast as" if found.by_speed else f"{points(doubt.at_worst)} ahead of"
        said = f"{best.name} may still be up to {gap} {rival}."
        said = said if _is_bearable(found) else f"There are too few {noun}s to choose by: {said}"
    elif doubt.tasks is None or doubt.tasks > _MOST_TASKS:
        said = ""
    if doubt.tasks is None:
        all_pass = not found.by_speed and best.passes == 1
        needed = "Only harder tasks could tell them apart." if all_pass else f"{rival} is level so far."
    elif doubt.tasks > _MOST_TASKS:
        needed = f"The gap between {best.name} and {rival} is so small that {_MOST_TASKS:,} {noun}s would not show it."
    else:
        needed = f"If the gap so far is real, about {_roughly(max(doubt.tasks, tasks + 1)):,} {noun}s would show it."
    yield f"{said} {needed}".lstrip()


def _roughly(number: int) -> int:
    step = 5 if number < 50 else 10 if number < 200 else 50 if number < 1000 else 500
    return step * math.ceil(number / step)


def _speed_aside(found: Conclusion) -> Iterator[str]:
    best = found.best
    if (speed := best.score.speed) and not found.by_speed:
        said = f"The speed-up of {best.name} is {times(speed.speedup)} on {count(speed.tasks, 'speed task')}"
        said += ", which is too few to say more." if speed.tasks < FEWEST_TASKS else "."
        fastest = max(found.contenders, key=lambda one: one.score.speedup or 0)
        if fastest is not best:
            why = "it passes less often" if fastest.lag else "these tasks cannot tell the two speeds apart"
            said += f" That of {fastest.name} is {times(fastest.score.speedup)}, but {why}."
        yield said


def _repair(found: Conclusion) -> Iterator[str]:
    if found.rounds:
        asked = [one for one in found.contenders if not one.side.is_agent][:_REPAIRS]
        for one in asked:
            first, last = (percent(share).replace(".0%", "%") for share in (one.first_try, one.passes))
            yield f"First try {first}; {last} after {count(found.rounds, 'round')} for {one.name}."
    elif any(one.side.run.spec.feedback_rounds for one in found.contenders):
        yield "Only first tries count here, since the runs differ in their rounds of repair."


def _weakness(found: Conclusion) -> Iterator[str]:
    best = found.best
    score, speed = best.score, best.score.speed
    if tags := weakest_tags(score, best.side.suite):
        said = [f"{one.tag} ({percent(one.pass_at_1)} of {count(one.tasks, 'task')})" for one in tags]
        yield f"{best.name} is weakest on tasks tagged {listed(said, None)}."
    failures = [
        (number, reason if reason != "other" else verdict)
        for verdict, reasons in score.reasons_by_verdict.items()
        for reason, number in reasons.items()
        if verdict is not Verdict.UNJUDGED
    ]
    if failures:
        number, reason = max(failures)
        whose = "Its most frequent failure" if tags else f"The most frequent failure of {best.name}"
        yield f"{whose} is {reason}, in {number:,} of {count(sum(n for n, _ in failures), 'failed sample')}."
    elif speed and min(speed.by_task.values()) < max(speed.by_task.values()):
        task = min(speed.by_task, key=speed.by_task.__getitem__)
        yield f"{best.name} gains least on task {task}, with {times(speed.by_task[task])}."


def _variants(found: Conclusion) -> Iterator[str]:
    if not found.variants:
        return
    best = found.best
    low, high = (choose(found.variants, key=lambda one: one.passes) for choose in (min, max))
    under = "Under the other variants" + ", at the first try" * bool(found.rounds)
    if low.passes < high.passes:
        said = f"from {percent(low.passes)} ({low.name}) to {percent(high.passes)} ({high.name})"
    else:
        said = percent(low.passes) + ("" if found.variants[1:] else f" ({low.name})")
    ahead: dict[str, list[str]] = defaultdict(list)
    for one in found.variants:
        if one.outdone_by:
            ahead[one.outdone_by].append(f"({one.name})" if "," in one.name else one.name)
    outdone = [f" {name} passes more under {listed(names, _NAMED)}." for name, names in ahead.items()]
    rest = "".join(outdone) or " No model passes more under any of them." * (len(found.contenders) > 1)
    yield f"{under}, {best.name} passes {said}.{rest}"


def _limits(found: Conclusion) -> Iterator[str]:
    """Why another page, or a table of this one, may say otherwise."""
    if found.rounds and found.contenders[1:]:
        yield "These conclusions count each sample's last reply. The tables of pass@1 count its first, and may differ."
    if few := [f"{side.label} ({count(side.score.tasks, 'task')})" for side in found.left_out]:
        yield f"{listed(few, _NAMED)} {_are(few)} left out, with too few judged tasks."
    if found.tasks_left_out:
        yield (
            f"This leaves out {count(found.tasks_left_out, 'task')} that only some models have judged. "
            "A table that counts those may differ."
        )
    if pairs := [f"{a} from {b} (run {run.name or run.id})" for run, a, b in found.apart_elsewhere]:
        why = "counts fewer tasks, and " * bool(found.tasks_left_out)
        yield (
            f"A report of one run alone tells {listed(pairs, _NAMED)}. This one does not, since it {why}has more "
            "pairs of models, and so asks more evidence of each."
        )
    sides = [one.side for one in found.contenders]
    if len({side.run.id for side in sides}) > 1 and (unlike := next(differing_settings(sides), None)):
        yield f"The runs were not made alike, which may account for some of a gap. {unlike}"
