"""Reports, as text or on a console."""

import csv
import json
import re
from collections import Counter

from orchestrator.reports.render.comparison import ComparisonPage
from orchestrator.reports.render.leaderboard import LeaderboardPage
from orchestrator.reports.render.run import RunPage


def assert_keeps(command, released, now):
    """Data may gain keys and columns. A text for people may be reworded, but keeps the figures of its tables."""
    if "json" in command:
        released = json.loads(released)
        assert _cut_to(released, json.loads(now)) == released, command
    elif "csv" in command or command.startswith("export"):
        read = csv.DictReader if "csv" in command else lambda lines: map(json.loads, lines)
        released, now = (list(read(text.splitlines())) for text in (released, now))
        assert _cut_to(released, now) == released, command
    elif command.startswith("show"):
        lines = iter(now.splitlines())
        assert all(line in lines for line in released.splitlines()), command
    else:
        released, now = (Counter(re.findall(r"\b(?!95%)\d[\d,./]*\d[%x]?|\w+_\w+", text)) for text in (released, now))
        assert not released - now, (command, released - now)


def _cut_to(old, new):
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: _cut_to(old[key], value) for key, value in new.items() if key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(_cut_to, old, new))
    return new


def render(store, run, form, by_tag=False):
    return RunPage(store, run, by_tag).render(form)


def document(store, run, by_tag=False):
    return RunPage(store, run, by_tag).document()


def print_report(console, store, run, by_tag=False):
    RunPage(store, run, by_tag).print_to(console)


def render_comparison(whole, form):
    return ComparisonPage(whole).render(form)


def print_comparison(console, whole):
    ComparisonPage(whole).print_to(console)


def render_leaderboard(whole, form):
    return LeaderboardPage(whole).render(form)


def print_leaderboard(console, whole):
    LeaderboardPage(whole).print_to(console)
