"""Tables for a paper, with booktabs and no other package."""

from orchestrator.reports.render.latex.page import latex_page

__all__ = ["latex_page"]
