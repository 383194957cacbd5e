"""Set up .venv from the pinned versions, if need be, and then run.

python3 run.py [targets] [Snakemake's options]    the whole replication
python3 run.py quick [Snakemake's options]        a shortened one, in quick-look/
python3 run.py battery [Snakemake's options]      the published experiments, in battery/
python3 run.py test [pytest's options]            the quick tests
python3 run.py test --all [pytest's options]      also slow ones, and those that need other programs
python3 run.py setup [test]                       only the set-up, perhaps with the tests' tools
"""

# Keep to what Python 3.6 can read, so that it gets as far as the message.
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TEST_TOOLS = "with-test-tools"
# Importing these compiles the modules that a run uses. pip would compile ten times as many.
USED = (
    "snakemake.cli, snakemake.workflow, numba.cpython.mathimpl, numba.np.arraymath, h5netcdf",
    "pingouin, arviz_stats.base, rocrate.rocrate, matplotlib.backends.backend_pdf, pydantic.main",
)
PIPS = 3
SUPPORTED = (
    "The pinned packages are built for Python 3.11 to 3.13, on Linux or WSL (x86-64 or ARM64, with "
    "glibc 2.28 or later) and on macOS 12 or later with Apple silicon."
)
QUICK = (
    "studies={inoue: {seeds: 5, training: {epochs: 1000}}, "
    "hsu_griffiths: {mcmc: {iterations: 2000}}}"
)


def version(text: str) -> tuple:
    return tuple(int(part) for part in text.split(".")[:2])


def unsupported_system() -> str:
    """What this machine is and what to do, if requirements.lock has no wheels for it."""
    system, processor = platform.system(), platform.machine()
    if system == "Windows":
        return "This is Windows. Install WSL, and run the same command there."
    if (system, processor) == ("Darwin", "x86_64"):
        return (
            "This Python is for Intel Macs. On Apple silicon, install a Python for arm64. "
            "On an Intel Mac, use Linux in a virtual machine or a container."
        )
    if system == "Darwin":
        release = platform.mac_ver()[0]
        return f"This is macOS {release}. Update it." if version(release) < (12,) else ""
    if system != "Linux" or processor not in ("x86_64", "aarch64") or sys.maxsize < 2**32:
        return f"This is {system} on {processor} ({platform.architecture()[0]})."
    library, release = platform.libc_ver()
    if library != "glibc" or version(release) < (2, 28):
        found = f"glibc {release}" if library == "glibc" else "no glibc"
        return f"This Linux has {found}. Use a newer system, or a container such as Debian 12."
    return ""


def unsupported_python() -> str:
    name, release = platform.python_implementation(), platform.python_version()
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        name = "free-threaded Python"
    if name == "CPython" and (3, 11) <= version(release) <= (3, 13):
        return ""
    return (
        f"This is {name.replace('CPython', 'Python')} {release}. Install a supported one beside "
        "it, and name it in the command, as in: python3.13 run.py"
    )


def environment_folder() -> Path:
    """.venv, unless this folder cannot hold the symbolic links that it needs, as on exFAT."""
    if (ROOT / ".venv" / "installed").exists():
        return ROOT / ".venv"
    try:
        with tempfile.TemporaryDirectory(dir=ROOT) as trial:
            Path(trial, "link").symlink_to("target")
    except OSError:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        return cache / "learnability" / hashlib.sha256(bytes(ROOT)).hexdigest()[:12]
    return ROOT / ".venv"


def run_together(*commands: list) -> None:
    with ThreadPoolExecutor() as pool:
        if any(done.returncode for done in pool.map(subprocess.run, commands)):
            sys.exit("The set-up failed, for the reason above. The same command tries it again.")


def set_up(venv: Path, for_tests: bool) -> None:
    sources = b"".join(
        (ROOT / name).read_bytes() for name in ("requirements.lock", "pyproject.toml")
    )
    wanted, stamp = hashlib.sha256(sources + bytes(ROOT)).hexdigest(), venv / "installed"
    installed = stamp.read_text().split() if stamp.exists() else []
    if wanted in installed and (TEST_TOOLS in installed or not for_tests):
        return
    # Python first: before 3.8, it misreports the version of glibc.
    reason = unsupported_python() or unsupported_system()
    if reason:
        sys.exit(f"learnability cannot be set up here. {SUPPORTED}\n{reason}")
    print(f"Installing the pinned packages into {venv}. This happens once.", flush=True)
    python = str(venv / "bin" / "python")
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    lock = ROOT / ("requirements.lock" if for_tests else "envs/running.lock")
    # pip uses one core. The lock names every package, so its parts can be installed side by side,
    # unless one pip would replace a package while another reads it. That can happen in an
    # environment that exists, and with the tests' tools, which replace setuptools.
    pips = 1 if for_tests or venv.exists() else PIPS
    run_together([sys.executable, "-m", "venv", str(venv)])
    pins = re.findall(r"(?m)^\w.*(?:\n +--hash.*)+", lock.read_text())
    parts = [venv / f"part-{number}.txt" for number in range(pips)]
    for number, part in enumerate(parts):
        part.write_text("\n".join(pins[number::pips]))
    run_together(*([*pip, "--no-compile", "--require-hashes", "-r", str(part)] for part in parts))
    compiling = "import sys; sys.dont_write_bytecode = False; import "
    run_together(
        [*pip, "--no-build-isolation", "--editable", "."],
        *([python, "-c", compiling + modules] for modules in USED),
    )
    stamp.write_text(f"{wanted} {TEST_TOOLS}" if for_tests else wanted)


def copy_contents(source: Path, target: Path) -> None:
    """shutil.copytree also copies permissions, which exFAT and shared folders may refuse."""
    for path in source.rglob("*"):
        if path.is_file():
            copy = target / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)


def main(arguments: list) -> None:
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return
    os.chdir(ROOT)
    venv = environment_folder()
    set_up(venv, for_tests="test" in arguments[:2])
    os.environ["PATH"] = f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"
    run = [str(venv / "bin" / "learnability"), "run"]
    if arguments[:1] == ["setup"]:
        return
    if arguments[:1] == ["test"]:
        pytest = [str(venv / "bin" / "python"), "-m", "pytest"]
        chosen = [] if "--all" in arguments else ["-m", "not slow"]
        options = [word for word in arguments[1:] if word != "--all"]
        command = [*pytest, "-n", "2", "--dist", "loadgroup", *chosen, *options]
    elif arguments[:1] == ["quick"]:
        copy_contents(Path("config"), Path("quick-look/config"))
        command = [*run, "quick-look", *arguments[1:], "--config", QUICK]
    elif arguments[:1] == ["battery"]:
        if not Path("battery/config").exists():  # so that a learner added there stays
            copy_contents(Path("examples/battery/config"), Path("battery/config"))
        command = [*run, "battery", *arguments[1:]]
    else:
        command = [*run, ".", *arguments]
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
