"""What all compilers agree on about a file's name."""


def object_of(source: str) -> str:
    return f"{source}.o"


def is_compiled(file: str) -> bool:
    """Any other file is only there to be included."""
    return file.lower().endswith((".f", ".for", ".ftn", ".fpp", ".f90", ".f95", ".f03", ".f08", ".c"))
