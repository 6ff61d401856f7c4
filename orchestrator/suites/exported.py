"""What an exported task's folder holds beside its starting tree."""

from urllib.parse import quote

from gauntlet_workers.contract import digest
from orchestrator.suites.kinds.change import Start

STATEMENT, TOOLS = "TASK.md", ".gauntlet"
STAMP = f"{TOOLS}/start"


def folder_name(task_id: str) -> str:
    name = quote(task_id, safe="")
    return name.replace(".", "%2E", 1) if name.startswith(".") else name or "%"


def stamp_of(start: Start) -> str:
    """Names a starting tree."""
    return digest("\n".join(f"{digest(content)} {path}" for path, content in start.files.items()))
