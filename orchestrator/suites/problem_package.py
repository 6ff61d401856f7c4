"""A problem in the ICPC's and Kattis's package format: which files are its tests, and how its judge compares."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from gauntlet_workers.contract import Compare, Tolerance
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs

TEST_FOLDERS = ("data/sample", "data/secret")
_GROUP_FILES = ("testdata.yaml", "test_group.yaml")
_OWN_CODE = {
    "output_validators": "it has a validator of its own",
    "output_validator": "it has a validator of its own",
    "include": "its answers are built with files of its own",
}
_TYPES = {
    "interactive": "it is interactive",
    "multi-pass": "it runs in several passes",
    "submit-answer": "it takes no program",
}
_TOLERANCES = {
    "float_tolerance": ("relative", "absolute"),
    "float_relative_tolerance": ("relative",),
    "float_absolute_tolerance": ("absolute",),
}
_Words = str | list[str | int | float] | None


class _Settings(BaseModel):
    """What bears on a verdict in problem.yaml, and in the files of test groups and tests, in any version."""

    model_config = ConfigDict(extra="ignore")

    type: _Words = None
    validation: _Words = None
    validator_flags: _Words = None
    output_validator_flags: _Words = None
    output_validator_args: _Words = None
    args: _Words = None


def is_package(folder: Path) -> bool:
    return (folder / "problem.yaml").is_file() or (folder / "data" / "secret").is_dir()


class Package:
    def __init__(self, folder: Path) -> None:
        self._folder, self._read = folder, dict[Path, _Settings]()
        self._problem = self._settings(folder / "problem.yaml")

    def why_unjudgeable(self, tests: list[Path]) -> str | None:
        kinds = [*_words(self._problem.type), *_words(self._problem.validation)]
        reasons = [_TYPES[kind] for kind in kinds if kind in _TYPES]
        reasons += [why for name, why in _OWN_CODE.items() if any((self._folder / name).glob("*"))]
        reasons += [_OWN_CODE["output_validator"]] if "custom" in kinds else []
        if any(test.with_suffix(".files").exists() or any(one.args for one in self._above(test)) for test in tests):
            reasons.append("its tests have arguments or files")
        return next(iter(reasons), None)

    def rules(self, tests: list[Path]) -> dict[str, Any]:
        """The task's keys. Where only some tests are strict about case or blanks, all are."""
        flags = {flag for test in tests for flag in self._flags(test)}
        exact = "space_change_sensitive" in flags and flags.isdisjoint(_TOLERANCES)
        return {"ignore_case": "case_sensitive" not in flags, "compare": Compare.EXACT if exact else None}

    def tolerance(self, test: Path) -> Tolerance:
        """Without a flag, a number must have the very value."""
        flags, bounds = self._flags(test), dict[str, str]()
        for at, flag in enumerate(flags):
            bounds |= dict.fromkeys(_TOLERANCES.get(flag, ()), "".join(flags[at + 1 : at + 2]))
        try:
            return Tolerance.model_validate(bounds)
        except ValueError:
            raise InputError(
                f"{self._folder}: in the validator's flags `{' '.join(flags):.100}`, a tolerance is no number."
            ) from None

    def _flags(self, test: Path) -> list[str]:
        """The problem's, and then those of the nearest group that has any."""
        given = (one.output_validator_args or one.output_validator_flags for one in self._above(test))
        return [*_words(self._problem.validator_flags), *_words(next(filter(None, given), None))]

    def _above(self, test: Path) -> list[_Settings]:
        groups = [folder for folder in test.parents if folder.is_relative_to(self._folder)]
        files = [test.with_suffix(".yaml"), *(folder / name for folder in groups for name in _GROUP_FILES)]
        return [self._settings(file) for file in files]

    def _settings(self, path: Path) -> _Settings:
        if path not in self._read:
            self._read[path] = inputs.read_yaml(path, _Settings) if path.is_file() else _Settings()
        return self._read[path]


def _words(written: _Words) -> list[str]:
    return written.split() if isinstance(written, str) else [word for one in written or () for word in str(one).split()]
