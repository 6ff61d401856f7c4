"""Reports, as text or on a console."""

from orchestrator.reports.render.comparison import ComparisonPage
from orchestrator.reports.render.leaderboard import LeaderboardPage
from orchestrator.reports.render.run import RunPage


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
