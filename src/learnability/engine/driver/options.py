"""The options that the user gave Snakemake, so that none is passed over in silence."""

import os
from pathlib import Path
from typing import Any

import yaml

from learnability.engine.driver.internals import profile_file
from learnability.engine.storage.provenance import workflow_root


class Options:
    """What is typed outranks the workflow's profile, which outranks a `--profile`."""

    def __init__(self, arguments: list[str]) -> None:
        self.words = [part for word in arguments for part in _split(word)]
        self.profile: dict[str, Any] = {}
        for name in self._values("profile") or [os.environ.get("SNAKEMAKE_PROFILE", "")]:
            self.profile |= _read(_find(name))
        usual = ["profiles/default", str(workflow_root() / "profiles/default")]
        named = self._values("workflow-profile")[-1:] or usual
        self.workflow_file = next(filter(None, map(_find, named)), None)
        self.workflow_profile = _read(self.workflow_file)

    @property
    def sets_retries(self) -> bool:
        is_short = any(word.startswith("-T") for word in self.words)
        return is_short or self._is_given("retries") or self._is_given("restart-times")

    def passed_over(self, on_slurm: bool) -> list[tuple[str, str]]:
        """Each option that will have no effect, and why."""
        found = [
            (key, f"{self.workflow_file} overrides your profile's value. Type the option instead.")
            for key, value in self.profile.items()
            if self.workflow_profile.get(key, value) not in (value, [value])
            and not self._values(key)
        ]
        if self._is_given("set-threads"):
            found.append(("set-threads", "every job runs on one thread, so that its bits repeat."))
        if on_slurm:
            cause = "this has no effect, since the workflow asks squeue and sacct itself."
            if self._is_given("slurm-status-attempts"):
                found.append(("slurm-status-attempts", cause))
            key = "slurm-status-command"
            if [self.profile.get(key, "squeue"), *self._values(key)][-1] != "squeue":
                found.append((key, cause))
        return found

    def _is_given(self, key: str) -> bool:
        return bool(self._values(key)) or key in self.profile or key in self.workflow_profile

    def _values(self, key: str) -> list[str]:
        """The word after each place where an option is typed, in full or shortened."""
        pairs = zip(self.words, [*self.words[1:], ""], strict=False)
        return [after for word, after in pairs if len(word) > 3 and f"--{key}".startswith(word)]


def _split(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--") else [word]


def _find(profile: str) -> Path | None:
    """A profile's file, if any. A relative path starts where the command was typed."""
    if profile in ("", "none"):
        return None
    typed_in = Path(os.environ.get("PWD", "."))
    return profile_file(str(typed_in / profile)) or profile_file(profile)


def _read(file: Path | None) -> dict[str, Any]:
    return yaml.safe_load(file.read_bytes()) if file else {}
