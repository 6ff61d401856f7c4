"""The warm scorer behind HTTP, and behind Agnostics' protocol."""
