"""What a run's variants and entrants are called: by no more words than tell them apart."""

from orchestrator.records.samples import NO_MODEL
from orchestrator.records.spec import RunSpec
from orchestrator.records.variants import Build
from orchestrator.scores.ranking import Standing


def build_name(spec: RunSpec, build: Build) -> str:
    """Empty in a run of one build."""
    return " ".join(name for name, all_ in zip(build, (spec.compilers, spec.profiles), strict=True) if len(all_) > 1)


def variant_name(spec: RunSpec, extraction: str, build: Build) -> str:
    """Empty in a run of one variant."""
    return ", ".join(filter(None, (extraction if len(spec.extractions) > 1 else "", build_name(spec, build))))


def entrant(standing: Standing) -> str:
    return standing.name if standing.model == NO_MODEL else f"{standing.name} ({standing.model})"


def marked(name: str, mark: str) -> str:
    return f"{name} ({mark})" if mark else name
