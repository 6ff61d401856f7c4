"""The ways to start a sandbox: a container engine, or an argument list for a process."""
