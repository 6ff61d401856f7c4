import io

import pytest
from rich.console import Console

from gauntlet_workers.contract import EMPTY_PROGRAM, Case, Compiler, Result, TimedRun, Timings, Toolchain, Verdict
from orchestrator.extraction import Strategy
from orchestrator.generation.config import Agent, Generation, ModelEntry
from orchestrator.generation.reply import Ending, Reply
from orchestrator.records.episodes import Episode
from orchestrator.records.runs import Planned, State
from orchestrator.records.samples import Form, Sample
from orchestrator.records.spec import Options, Race, RunSpec, SuiteUse
from orchestrator.records.variants import Variant
from orchestrator.runs.planning import not_available
from orchestrator.runs.timing import plan_timing
from orchestrator.store.writer import Store, new_run_id
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

TOOLCHAIN = Toolchain(
    judge="1.0+abc", sandbox="docker", machine="x86_64", libc="glibc 2.36", compiler="GNU Fortran 12.2.0", python="3.11"
)
TOOLCHAINS = {Compiler.GFORTRAN: TOOLCHAIN}
RESULTS = {
    "P": Result(verdict=Verdict.PASSED, compile_s=0.05),
    "W": Result(verdict=Verdict.WRONG_OUTPUT, reason="wrong_value", test=1, stdout="   41\n"),
    "C": Result(verdict=Verdict.COMPILE_ERROR, reason="other", message="Error: Symbol 'x' has no IMPLICIT type"),
    "R": Result(verdict=Verdict.RUNTIME_ERROR, reason="other", message="Fortran runtime error: End of file", test=0),
    "T": Result(verdict=Verdict.TIMEOUT, reason="cpu_time", message="Ran out of CPU time.", test=0),
    "M": Result(verdict=Verdict.MEMORY_LIMIT, reason="memory", message="Used too much.", test=0),
    "O": Result(verdict=Verdict.OUTPUT_LIMIT, reason="stdout_flood", message="Printed too much.", test=0),
    "N": Result(verdict=Verdict.NO_CODE, reason="empty"),
    "U": Result(verdict=Verdict.UNJUDGED, reason="sandbox_fault", message="the engine went away"),
    "-": not_available("it has no such check"),
    ".": None,
}
PROGRAM = "program p\n  print *, 'sample {}'\nend program p\n"


class Maker:
    """Builds runs in a real store. A task's samples are a string of the letters of RESULTS; `.` has no result yet."""

    results = RESULTS

    def __init__(self, store):
        self.store = store

    @staticmethod
    def suite(ids, name="sums", **fields):
        tests = (Case(input="1 2", output=3), Case(input="40 2", output=[42, True]))
        ids = map(str, range(ids)) if isinstance(ids, int) else ids
        return Suite(name=name, tasks=tuple(Task(id=i, task=f"Add, task {i}.", tests=tests) for i in ids), **fields)

    def speed_suite(self, count, **fields):
        workloads = (Case(input="700 70", output=770), Case(input="800 80", output=880))
        tasks = [
            task.but(baseline=f"slow {task.id}", reference=f"tuned {task.id}", workloads=workloads)
            for task in self.suite(count).tasks
        ]
        return Suite(name="sums", tasks=tasks, **fields)

    def time(self, timing, programs):
        """Answer a speed job. Each of its programs is given as its seconds on a workload, or a letter of RESULTS."""
        runs = []
        for place, seconds in enumerate(programs):
            if isinstance(seconds, str):
                runs.append(TimedRun(program=place, workload=1, round=0, result=RESULTS[seconds].but(wall_s=6)))
                continue
            for round_, noise in enumerate((1, 1.01, 0.99, 3, 0.98)):
                result = Result(verdict=Verdict.PASSED, wall_s=seconds * noise, worker="host")
                runs += [TimedRun(program=place, workload=n, round=round_, result=result) for n in (0, 1)]
        timing.save(self.store, Timings(runs=runs))

    def timed(self, models, times, **settings):
        """A run of speed tasks. `times` has, for each task, the baseline's, each passed answer's and the reference's.

        Any further tasks are not timed.
        """
        timed, whole = self.speed_suite(len(times)), self.suite(max(map(len, models.values())))
        run = self.run(models, timed.but(tasks=[*timed.tasks, *whole.tasks[len(times) :]]), **settings)
        for timing, programs in zip(plan_timing(self.store, run, self.store.suites(run)), times, strict=True):
            self.time(timing, programs)
        return run

    def run(self, models, suite=None, *, results=None, text=None, form=Form.REPLY, finish=None, **settings):
        """`models` gives each model's tasks in the suite's order, or those for each extraction."""
        models = {name: own if isinstance(own, dict) else {"auto": own} for name, own in models.items()}
        first = next(iter(models.values()))
        suite = suite or self.suite(max(len(tasks) for own in models.values() for tasks in own.values()))
        samples, planned = [], []
        for model, own in models.items():
            for place, letters in enumerate(next(iter(own.values()))):
                for number in range(len(letters)):
                    seq = len(samples)
                    program = text or PROGRAM.format(seq)
                    reply = program if form is not Form.REPLY else f"Here it is:\n```fortran\n{program}```"
                    reason = "length" if seq in (finish or ()) else None
                    samples.append(Sample(model, suite.name, suite.tasks[place].id, number, form, reply, reason))
                    for extraction, tasks in own.items():
                        if result := (RESULTS | (results or {}))[tasks[place][number]]:
                            planned.append(Planned(seq, Variant(Strategy(extraction)), program, None, result))
        return self.create([suite], samples, planned, extractions=tuple(map(Strategy, first)), **settings)

    def asked(self, models, costs, suite=None, *, agents=(), repair=0, results=None, **settings):
        """A sweep. `costs` gives the dollars for each reply of a model, unless they are unknown.

        With `repair` each task has one sample, whose letters are its tries.
        """
        suite = suite or self.suite(max(map(len, models.values())))
        samples, planned, later, replies = [], [], [], {}
        variant, results, mark = Variant(Strategy.AUTO), RESULTS | (results or {}), new_run_id()
        for model, tasks in models.items():
            steps = {"steps": 7, "ending": Ending.STEPS} if model in agents else {}
            for task, letters in zip(suite.tasks, tasks, strict=False):
                for number, tries in enumerate([letters] if repair else letters):
                    seq = len(samples)
                    program, keys = PROGRAM.format(f"{mark} {seq}"), [f"{mark} {seq} {n}" for n in range(len(tries))]
                    samples.append(Sample(model, suite.name, task.id, number, Form.REPLY, program, "stop", keys[0]))
                    for n, (key, letter) in enumerate(zip(keys, tries, strict=True)):
                        replies[key] = Episode(Reply(program, "stop", 900, 400, costs.get(model), 2.0, **steps), [])
                        planned.append(Planned(seq, variant, program, None, results[letter], round=n))
                        later += [(seq, n, key)] * bool(n)
        entries = [ModelEntry(model=f"openai/{m}", name=m, agent=Agent() if m in agents else None) for m in models]
        generation = Generation(models=entries, repair=repair, samples=1 + max(sample.number for sample in samples))
        self.store.add_episodes(replies)
        run = self.create([suite], samples, generation=generation, **settings)
        for seq, number, key in later:
            self.store.add_try(run, seq, number, "failure", "It does not compile.")
            self.store.take_up_reply(run, seq, number, key)
        self.store.plan(run, planned)
        return run

    def varied(self, models, text="", name=None, **variants):
        """`models` gives each model's tasks, each a list of samples. A sample has a letter for each variant."""
        suite = self.suite(max(map(len, models.values())))
        order = RunSpec(suites=(), **variants).variants
        samples, planned = [], []
        for model, tasks in models.items():
            for task, own in enumerate(tasks):
                for number, letters in enumerate(own):
                    program = PROGRAM.format(f"{text} {len(samples)}")
                    results = zip(order, map(RESULTS.get, letters), strict=True)
                    planned += [Planned(len(samples), variant, program, None, one) for variant, one in results if one]
                    samples.append(Sample(model, suite.name, str(task), number, Form.PROGRAM, program))
        return self.create([suite], samples, planned, name=name, **variants)

    def create(
        self, suites, samples, planned=(), *, name=None, state=State.COMPLETE, compiler=None, options=None, **spec
    ):
        spec = RunSpec(suites=tuple(SuiteUse.of(suite, options or Options()) for suite in suites), **spec)
        run = self.store.create_run(new_run_id(), name, "", spec, suites, samples)
        self.store.plan(run, planned)
        if not spec.generate_only:
            self.store.set_toolchains(run, {Compiler.GFORTRAN: TOOLCHAIN.but(compiler=compiler or TOOLCHAIN.compiler)})
        self.store.set_state(run, state)
        return self.store.run(run.id)

    def generated(self):
        """Of three replies asked for, one is whole, one is cut off and one never came."""
        samples = [Sample("m", "sums", str(task), 0, Form.REPLY, None, None, f"request {task}") for task in range(3)]
        generation = Generation(models=(ModelEntry(model="openai/x", name="m", temperature=0.2),))
        run = self.create([self.suite(3)], samples, generation=generation, generate_only=True, state=State.INCOMPLETE)
        self.store.save_reply("request 0", Reply("whole", "stop", 100, 1000, 0.25, 2.0))
        self.store.save_reply("request 1", Reply("cut", "length", 200, 234, 0.125, 3.0))
        for seq in (0, 1):
            self.store.take_up_reply(run, seq, 0, f"request {seq}")
        self.fail_request(run, 2, "HTTP 500")
        return run

    def fail_request(self, run, seq, message):
        failure = Result(verdict=Verdict.UNJUDGED, reason="request_failed", message=message)
        self.store.plan(run, [Planned(seq, variant, None, None, failure) for variant in run.spec.variants])

    def race(self, model="-", text=None, times=None):
        """Unless `times` has others: two equal sieves, a slow one, one that is wrong when timed, and one that is broken."""
        times = times or {"sieve": 0.010, "sieve-again": 0.0101, "trial": 0.5, "overflow": "W", "broken": "C"}
        letters = ["C" if own == "C" else "P" for own in times.values()]
        race = Race(problem="prime-sum", bounds=(1000, 100_000), answers=(76127, 454396537), repeats=5, budget_s=10)
        run = self.run({model: letters}, self.suite(times, "prime-sum"), race=race, form=Form.PROGRAM, text=text)
        peaks, timed = {0: 9100, 1: 50_000}, {EMPTY_PROGRAM: (0.0005, 9000)}
        built = [own for own in times.values() if own != "C"]
        timed |= {place: (own, peaks.get(place, 9000)) for place, own in enumerate(built) if own != "W"}
        runs = []
        for seq, (seconds, peak) in timed.items():
            for round_ in range(6):
                for workload, bound in enumerate(race.bounds):
                    wall = seconds if seq == EMPTY_PROGRAM else 0.0005 + seconds * bound / 100_000 * (1 + round_ / 500)
                    result = Result(verdict=Verdict.PASSED, wall_s=wall, cpu_s=wall, peak_kib=peak, worker="host")
                    runs.append(TimedRun(program=seq, workload=workload, round=round_, result=result))
        wrong = built.index("W")
        runs.append(TimedRun(program=wrong, workload=1, round=0, result=RESULTS["W"].but(test=0, compile_s=0.05)))
        [timing] = plan_timing(self.store, run, self.store.suites(run))
        timing.save(self.store, Timings(runs=runs))
        return run


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "home") as store:
        yield store


@pytest.fixture
def make(store):
    return Maker(store)


@pytest.fixture
def printed():
    def printed(function, *arguments, width=80, terminal=False, colour=False, **keywords):
        file = io.StringIO()
        system = "standard" if colour else None
        function(
            Console(file=file, width=width, height=25, force_terminal=terminal, color_system=system),
            *arguments,
            **keywords,
        )
        return file.getvalue()

    return printed
