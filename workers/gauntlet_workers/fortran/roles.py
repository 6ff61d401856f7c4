"""What a project's file is for, as far as its name tells."""

import re

from gauntlet_workers.fortran.project_names import FORTRAN

_SOURCE = re.compile(
    rf"(?i)(?:{'|'.join(map(re.escape, FORTRAN))}|\.(?:inc|f?h|fi|i90|c|cc|cpp|hpp|m4|template))(?:\.in)?$"
)
_BUILD_FILE = re.compile(
    r"(?i)(?:(?:^|/)(?:(?:gnu)?makefile[^/]*|make\.[^/]+|CMakeLists\.txt|meson[^/]*|fpm\.toml|configure|build\.sh)"
    r"|\.(?:mk|mak|make|cmake|am|ac))(?:\.in)?$"
)
_DOCUMENT = re.compile(r"(?i)(?:\.(?:md|rst|adoc)|(?:^|/)(?:readme|change_?log)[^/]*)$")
PATTERNS: tuple[str, str] = _SOURCE.pattern, _BUILD_FILE.pattern
"""For the sandbox's Python, which may be as old as 3.9."""


def is_source(path: str) -> bool:
    return _SOURCE.search(path) is not None


def is_build_file(path: str) -> bool:
    return _BUILD_FILE.search(path) is not None and not is_source(path)


def is_document(path: str) -> bool:
    return _DOCUMENT.search(path) is not None
