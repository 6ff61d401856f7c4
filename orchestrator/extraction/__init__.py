"""Cutting the program out of a model's reply."""

from orchestrator.extraction.strategies import Strategy, extract

__all__ = ["Strategy", "extract"]
