"""Places where untrusted code runs. A sandbox reports facts and knows nothing of scores."""
