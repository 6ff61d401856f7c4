"""Cutting the program out of a model's reply."""

from orchestrator.extraction.strategies import Strategy, extract
from orchestrator.suites.wanted import Wanted

__all__ = ["Strategy", "Wanted", "extract"]
