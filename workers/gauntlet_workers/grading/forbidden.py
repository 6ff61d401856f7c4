from collections.abc import Sequence

from gauntlet_workers.contract import Construct, Result, SourceForm

DESCRIPTIONS: dict[Construct, str] = {one: str(one) for one in Construct}


def of_forbidden(source: str, form: SourceForm, forbid: Sequence[Construct]) -> Result | None:
    return None
