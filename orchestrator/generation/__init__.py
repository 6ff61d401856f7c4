"""Asking models for replies. Only the submitter does this, and only here is LiteLLM imported."""
