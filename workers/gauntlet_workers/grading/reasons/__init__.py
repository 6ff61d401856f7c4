"""Why a program failed: the reason that goes with a verdict."""

from gauntlet_workers.grading.reasons.compiler import compile_reason
from gauntlet_workers.grading.reasons.output import output_reason
from gauntlet_workers.grading.reasons.reason import Reason
from gauntlet_workers.grading.reasons.runtime import runtime_reason
from gauntlet_workers.grading.reasons.table import REASONS, describe, exception_reason

__all__ = ["REASONS", "Reason", "compile_reason", "describe", "exception_reason", "output_reason", "runtime_reason"]
