"""What made a result: hashes, code version and machine. Never a user's or a host's name."""

import hashlib
import json
import os
import platform
import subprocess
import sys
import time
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[2]

_LIBRARIES = (
    *("learnability", "numpy", "numba", "llvmlite", "h5py"),
    *("pandas", "scipy", "pingouin", "arviz_stats", "h5netcdf", "matplotlib", "jinja2"),
)


def digest(value: Any) -> str:
    """A hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


@cache
def code_hash(*patterns: str) -> str:
    """A hash of the package's files that match, whatever their dates and line endings."""
    paths = sorted({path for pattern in patterns for path in PACKAGE.glob(pattern)})
    files = (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    sources = hashlib.sha256()
    for path in files:
        sources.update(path.relative_to(PACKAGE).as_posix().encode())
        sources.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return sources.hexdigest()


def loaded_code(since: float) -> dict[str, str]:
    """The hash of each module of the package that this process has loaded.

    One that was edited since that time may have been loaded before the edit, so it gets none.
    """
    modules = [module for name, module in sys.modules.items() if name.startswith("learnability")]
    paths = sorted(Path(module.__file__).resolve() for module in modules if module.__file__)
    names = {
        path: path.relative_to(PACKAGE).as_posix() for path in paths if PACKAGE in path.parents
    }
    now = time.time()
    return {
        name: "" if since < path.stat().st_mtime <= now else str(module_hash(name))
        for path, name in names.items()
    }


@cache
def module_hash(name: str) -> str | None:
    path = PACKAGE / name
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None


def workflow_root() -> Path:
    """The folder with the Snakefile: the checkout, or the copy that a wheel carries."""
    return PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def git_state() -> dict[str, Any]:
    """The commits of the code and of the project folder. Blank for one that git did not supply."""
    state: dict[str, Any] = {}
    for prefix, folder in (("git", PACKAGE.parents[1]), ("project_git", Path.cwd())):
        commit = _git(folder, "rev-parse", "--verify", "HEAD") if (folder / ".git").exists() else ""
        state[f"{prefix}_commit"] = commit
        state[f"{prefix}_dirty"] = bool(commit and _git(folder, "status", "--porcelain"))
    state["git_commit"] = state["git_commit"] or _installed_commit()
    return state


def named_commit(made: dict[str, Any], of: str = "git") -> str:
    """One of the commits that `git_state` gave, for a reader. It is blank if there was none."""
    commit = made[f"{of}_commit"][:12]
    return f"{commit} with local changes" if made[f"{of}_dirty"] else commit


def machine() -> dict[str, Any]:
    """The CPU, the Slurm job, and the versions of the libraries that this process has used."""
    from llvmlite.binding import get_host_cpu_name

    loaded = (sys.modules[name] for name in _LIBRARIES if sys.modules.get(name))
    versions = {module.__name__: module.__version__ for module in loaded}
    return {
        "cpu": f"{platform.machine()} {get_host_cpu_name()}",
        "slurm_job_id": os.environ.get("SLURM_JOB_ID", ""),
        "packages": {"python": platform.python_version(), **versions},
    }


def _installed_commit() -> str:
    """pip notes it beside a package that it installs from a git address (PEP 610)."""
    for path in PACKAGE.parent.glob("learnability-*.dist-info/direct_url.json"):
        return str(json.loads(path.read_bytes()).get("vcs_info", {}).get("commit_id", ""))
    return ""


def _git(folder: Path, *arguments: str) -> str:
    try:
        command = ["git", "--no-optional-locks", "-C", str(folder), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
    except FileNotFoundError:
        return ""
