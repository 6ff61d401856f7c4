"""A stored run's replies, as a submission to be judged under other options. It asks no model and reads no file."""

from collections import Counter
from collections.abc import Iterator, Mapping

from gauntlet_workers.errors import InputError
from orchestrator.records.runs import Run
from orchestrator.records.samples import Sample, SampleSpool
from orchestrator.records.spec import Options, RunSpec, SuiteUse
from orchestrator.store.reader import Reader
from orchestrator.submissions.arena.entrants import refuse_unavailable, refuse_variants
from orchestrator.submissions.submission import Submission, select
from orchestrator.submissions.tags import in_words
from orchestrator.suites.model import Suite


def from_run(
    store: Reader,
    run: Run,
    options: Options,
    suite: Suite | None = None,
    tasks: str | None = None,
    tags: str | None = None,
) -> Submission:
    """What `options` do not set stays as the run had it. `suite` takes the place of the run's own, by task id."""
    before = store.suites(run)
    suites = before | ({_replaced(run, before, suite): suite} if suite else {})  # by their names in the run
    if lacking := [name for name, one in suites.items() if one.project and not one.project.files]:
        raise InputError(
            f"run {run.id} came from a bundle without the project of {lacking[0]}, so it cannot be judged here. Give "
            "that suite's folder with --suite, or have the bundle made with --with-project."
        )
    spec = _spec(run, before, suites, options)
    if spec.race:
        refuse_variants(options)
        refuse_unavailable(spec, suites[spec.suites[0].name].tasks[0])
    selected = select(list(suites.values()), tasks, tags)
    chosen = {name: {task.id for task in selected[one.name]} for name, one in suites.items()}
    unanswered, unknown = Counter[str](), Counter[str]()

    def samples() -> Iterator[Sample]:
        for sample in (tries[0].sample for tries in store.conversations(run)):
            if sample.task_id not in chosen[sample.suite]:
                unknown[suites[sample.suite].name] += tasks is None and tags is None
            elif sample.text is None:
                unanswered[sample.model] += 1
            else:
                yield sample._replace(suite=suites[sample.suite].name)

    spool = SampleSpool(samples())
    if not spool.count:
        which = f" to {in_words(tasks, tags)}" if tasks or tags else f" to a task of {suite.name}" if suite else ""
        raise InputError(f"run {run.id} holds no reply{which}.")
    warnings = [
        *run.spec.warnings,
        *(
            f"{model}: run {run.id} had no reply for {n:,} of its samples, which are left out."
            for model, n in unanswered.items()
        ),
        *(
            f"{name} lacks the tasks of {n:,} of the samples of run {run.id}, which are left out."
            for name, n in (+unknown).items()
        ),
    ]
    if run.spec.feedback_rounds:
        warnings.append(
            f"Only the first tries of run {run.id} are scored again. For its repair rounds, submit the sweep."
        )
    return Submission(spec, list(suites.values()), spool).with_warnings(warnings)


def _replaced(run: Run, before: Mapping[str, Suite], suite: Suite) -> str:
    if run.spec.race:
        raise InputError(f"run {run.id} is a race, whose task cannot be changed. Leave out --suite.")
    name = next(iter(before)) if len(before) == 1 else suite.name
    if name not in before:
        raise InputError(
            f"run {run.id} has several suites, and --suite replaces the one of its own name. None of "
            f"{', '.join(before)} is called {suite.name}."
        )
    if suite.language is not before[name].language:
        raise InputError(
            f"the replies of run {run.id} are in {before[name].language}, and {suite.name} is in {suite.language}. "
            "For contest problems, give --language."
        )
    return name


def _spec(run: Run, before: Mapping[str, Suite], suites: Mapping[str, Suite], options: Options) -> RunSpec:
    given = {name: value for name, value in options if name in options.model_fields_set and value is not False}
    return run.spec.but(
        suites=[SuiteUse.of(suites[use.name], use.options(before[use.name]).but(**given)) for use in run.spec.suites],
        extractions=options.extract or run.spec.extractions,
        compilers=options.compiler or run.spec.compilers,
        profiles=options.profile or run.spec.profiles,
        no_cache=options.no_cache or run.spec.no_cache,
        generate_only=False,
        rescored_from=run.id,
    )
