"""Tables for a paper, with booktabs and no other package."""
