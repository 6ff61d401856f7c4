"""Rewards for trainers: `trl_reward` for TRL, and `compute_score` for verl. See docs/training.md."""

# verl may load this file by its path, under another name. The functions live elsewhere so that they still pickle.
from orchestrator.rewards.trainers import compute_score, trl_reward

__all__ = ["compute_score", "trl_reward"]
