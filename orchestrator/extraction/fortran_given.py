"""The units that a task gives. A reply often repeats them, and they would then be defined twice."""

from dataclasses import dataclass

from gauntlet_workers.contract import SourceForm
from orchestrator.extraction.blocks import Block, in_columns
from orchestrator.extraction.fortran_units import Unit, UnitKind, units


@dataclass(frozen=True)
class Given:
    names: frozenset[tuple[UnitKind, str]]
    inner: frozenset[str]  # the procedures of its modules

    @classmethod
    def of(cls, texts: tuple[str, ...]) -> "Given":
        found: list[Unit] = []
        for text in texts:
            lines = text.splitlines()
            found += units(Block(lines, fenced=True, form=SourceForm.FIXED if in_columns(lines) else SourceForm.FREE))
        names = frozenset((unit.kind, unit.name) for unit in found if unit.name)
        return cls(names, frozenset(name for unit in found if unit.kind is UnitKind.MODULE for name in unit.inner))

    def others(self, found: list[Unit]) -> list[Unit]:
        return [unit for unit in found if (unit.kind, unit.name) not in self.names]

    def holds(self, unit: Unit) -> bool:
        """Whether it is a procedure of a given module, quoted on its own."""
        return unit.kind is UnitKind.PROCEDURE and unit.name in self.inner
