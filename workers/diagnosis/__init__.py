"""Why a program failed: the reason that goes with a verdict."""

from workers.diagnosis.compiler import compile_reason
from workers.diagnosis.output import output_reason
from workers.diagnosis.reason import Reason
from workers.diagnosis.runtime import runtime_reason
from workers.diagnosis.table import REASONS, describe

__all__ = ["REASONS", "Reason", "compile_reason", "describe", "output_reason", "runtime_reason"]
