"""Reward functions for trainers."""
