"""Faults that are not a program's. Whatever a program can cause is a verdict instead."""


class GauntletError(Exception):
    """A fault with a message for the user: what is wrong, and what to do about it."""


class InputError(GauntletError):
    """A file, option or job that cannot be used as it is. Trying again cannot help. Exit status 2."""


class SetupError(GauntletError):
    """The environment is broken: the engine, the image, the broker or the store. Exit status 1."""


class SandboxLostError(SetupError):
    """A sandbox stopped answering for a reason that is not the program's."""
