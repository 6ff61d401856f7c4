"""What a task's driver wants of an answer, as far as its source tells."""

import re

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran import lexer
from orchestrator.suites.model import Task

_USE = re.compile(r"use(?:,non_intrinsic)?(?:::)?([a-z]\w*+)(?:,|$)")
_MODULE = re.compile(r"module([a-z]\w*+)$")
_COMPILERS_OWN = re.compile(r"iso_(?:c_binding|fortran_env)|ieee_(?:arithmetic|exceptions|features)|omp_lib(?:_kinds)?")


def wanted_modules(task: Task) -> list[str]:
    """The modules that the driver uses, and that only the answer can define."""
    if task.driver is None or task.procedure:
        return []
    driver = _statements(f"driver{task.driver_extension}", task.driver)
    known = [*driver, *(text for name, source in task.given.items() for text in _statements(name, source))]
    defined = {found[1] for text in known if (found := _MODULE.match(text))}
    used = dict.fromkeys(found[1] for text in driver if (found := _USE.match(text)))
    return [name for name in used if name not in defined and not _COMPILERS_OWN.fullmatch(name)]


def _statements(file: str, source: str) -> list[str]:
    if file.lower().endswith((".c", ".h")):
        return []
    return [statement.packed for statement in lexer.statements(source.split("\n"), SourceForm.of(file))]
