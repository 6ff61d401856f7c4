"""Runs of every kind in a store, and what the commands say of them. Nothing here starts a sandbox."""

import gzip
import hashlib
import json
import sqlite3
from contextlib import closing

from gauntlet_workers.contract import Compiler, Profile, Project, Result, Verdict
from orchestrator.generation.config import Generation, ModelEntry
from orchestrator.generation.reply import Reasoning, Reply
from orchestrator.records.runs import FeedbackCheck, Planned
from orchestrator.records.samples import Form, Sample
from orchestrator.records.spec import Placement, Race
from orchestrator.runs.timing import plan_timing
from orchestrator.suites.kinds.project import ProjectTask, Replacement
from orchestrator.suites.model import Suite
from tests.support import in_process

KILLED_AT = """
import os, signal, sqlite3, sys
from orchestrator.cli import main

connect, (words, times), seen = sqlite3.connect, sys.argv[1:3], []

def count(statement):
    seen.extend([1] * (words in statement))
    if len(seen) == int(times):
        os.kill(os.getpid(), signal.SIGKILL)

def dying(path, **options):
    db = connect(path, **options)
    if str(path).startswith(os.environ["ORCHESTRATOR_HOME"]):
        db.execute("PRAGMA cache_size = 1")  # so that changes reach the file before the commit, as in a large store
        db.set_trace_callback(count)
    return db

sqlite3.connect, sys.argv[1:] = dying, sys.argv[3:]
main()
"""


def command(home, *arguments):
    return in_process(*arguments, env={"ORCHESTRATOR_HOME": str(home)})


def said(home, run):
    reports = [("report", "--format", form) for form in ("json", "table", "markdown", "csv", "html")]
    return [command(home, *words, run).stdout for words in (*reports, ("export",), ("export", "--replies"))]


def sql(home, query):
    with closing(sqlite3.connect(home / "store.sqlite")) as db:
        return db.execute(query).fetchall()


def rewritten(bundle, change):
    """With `change` made to its list of records, and a checksum that fits."""
    header, *records, _ = map(json.loads, gzip.decompress(bundle.read_bytes()).splitlines())
    change(records)
    body = "".join(json.dumps(record) + "\n" for record in records)
    end = json.dumps({"kind": "end", "sha256": hashlib.sha256(body.encode()).hexdigest()}, separators=(",", ":"))
    bundle.write_text(f"{json.dumps(header)}\n{body}{end}\n")


def sweep(make, *models, name=None, tag="", **spec):
    """Three replies of each model, with reasoning, judged by jobs, on workers. The second is repaired."""
    generation = Generation(models=models or (ModelEntry(model="openai/x", temperature=0.2),))
    samples = [
        Sample(label, "sums", str(task), 0, Form.REPLY, None, None, f"request {tag}{place} {task}")
        for place, label in enumerate(generation.by_label)
        for task in range(3)
    ]
    store = make.store
    run = make.create([make.suite(3)], samples, name=name, generation=generation.but(repair=1), **spec)
    store.begin_attempt(run, Placement(broker="redis://broker.invalid:6379/0", sandbox={"base_image": "their-image"}))
    for seq, sample in enumerate(samples):
        reply = Reply(f"reply {tag}{seq} é", "stop", 10, 20 + seq, 0.25, 2.0, Reasoning(f"hm {tag}{seq}", 7, seq == 1))
        store.save_reply(sample.request, reply)
        store.take_up_reply(run, seq, 0, sample.request)
        store.plan(run, [Planned(seq, run.spec.variants[0], f"program {tag}{seq}", f"job {tag}{seq}", None)])
        store.save_results(run, {f"job {tag}{seq}": make.results["PCW"[seq % 3]]})
    store.save_reply(f"again {tag}", Reply(f"mended {tag}", "stop", 50, 9, 0.5, 1.0, Reasoning("ah", 2, False)))
    store.add_try(run, 1, 1, f"failure {tag}", f"It does not compile. {tag}")
    store.take_up_reply(run, 1, 1, f"again {tag}")
    checked = (0, FeedbackCheck.COMPILES, "C"), (1, FeedbackCheck.PASSES_EXAMPLES, "P"), (1, run.spec.variants[0], "P")
    for number, (round_, variant, letter) in enumerate(checked):
        store.plan(run, [Planned(1, variant, f"mended {tag}", f"try job {tag}{number}", None, round=round_)])
        store.save_results(run, {f"try job {tag}{number}": make.results[letter]})
    return store.run(run.id)


def project(make):
    files = Project(files={"src/a.f90": b"subroutine a\nend\n", "data.bin": bytes(range(256))}, test="make test")
    place = Replacement(procedure="a", file="src/a.f90", first_line=1, last_line=2)
    suite = Suite(name="own", project=files, tasks=[ProjectTask(id="a", task="Write it.", replaces=place)])
    return make.run({"m": ["PC"]}, suite, results={"C": Result(verdict=Verdict.COMPILE_ERROR, reason="other")})


def race_on_a_task(make):
    race = Race(problem="squares", bounds=(), answers=(), repeats=5, budget_s=10)
    run = make.run({"-": list("PPPC")}, make.speed_suite(4), race=race, form=Form.PROGRAM)
    [timing] = plan_timing(make.store, run, make.store.suites(run))
    make.time(timing, [0.1, 0.5, "W", 1.0, 0.2])
    return run


KINDS = {
    "file": lambda make: make.run({"a": ["PW", "CR", "TM"], "b": ["ON", "U.", "PP"]}, name="first", finish={1}),
    "sweep": sweep,
    "unfinished": lambda make: make.generated(),
    "race": lambda make: make.race(),
    "race on a task": race_on_a_task,
    "speed": lambda make: make.timed({"m": ["PP", "PW"]}, [[1.0, 0.5, "T", 0.1], [1.0, 0.25, 0.1]]),
    "variants": lambda make: make.varied(
        {"m": [["PPW-", "PCP-"], ["PPP-"]]}, compilers=tuple(Compiler), profiles=(Profile.DEFAULT, Profile.CHECKED)
    ),
    "project": project,
}
