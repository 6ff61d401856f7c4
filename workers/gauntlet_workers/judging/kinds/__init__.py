"""How each kind of task is built and tested."""
