from gauntlet_workers.contract import SourceForm


def can_stop(source: str, form: SourceForm) -> bool:
    return "stop" in source.lower()


def without_final_stop(source: str, form: SourceForm) -> str:
    return source
