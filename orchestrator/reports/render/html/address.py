"""A link as the part of the page's address after `#`. `address.js` reads it."""

from urllib.parse import quote, urlencode

from orchestrator.reports.tables.table import Link
from orchestrator.reports.text import printable

_OF_A_SAMPLE = {"variant": "under", "round": "try"}
_OF_A_FILTER = {"model": "only", "suite": "in"}


def address(link: Link) -> str:
    """With a task it opens a sample. Without, it sets the grid's filters."""
    if link.run is not None:
        return f"#run-{quote(link.run, safe='')}"
    names = _OF_A_FILTER if link.task is None else _OF_A_SAMPLE
    fields = {"task": None, "model": None} | link._asdict()
    keys = {names.get(key, key): printable(str(value)) for key, value in fields.items() if value not in (None, "")}
    return "#" + urlencode(keys | ({"at": "tasks"} if link.task is None else {}))
