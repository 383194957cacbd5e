"""Set up .venv from the pinned versions, if need be, and then run.

python3 run.py [targets] [Snakemake's options]    the whole replication
python3 run.py quick [Snakemake's options]        a shortened one, in quick-look/
python3 run.py test [pytest's options]            the tests
python3 run.py setup                              only the set-up
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / "bin" / "python")
QUICK = (
    "studies={inoue: {seeds: 5, training: {epochs: 1000}}, "
    "hsu_griffiths: {mcmc: {iterations: 2000}}}"
)


def set_up() -> None:
    sources = b"".join(
        (ROOT / name).read_bytes() for name in ("requirements.lock", "pyproject.toml")
    )
    wanted, stamp = hashlib.sha256(sources + bytes(ROOT)).hexdigest(), VENV / "installed"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing the pinned packages into .venv. This happens once.", flush=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    for command in (
        [sys.executable, "-m", "venv", str(VENV)],
        [*pip, "--require-hashes", "--requirement", "requirements.lock"],
        [*pip, "--no-build-isolation", "--editable", "."],
    ):
        if subprocess.run(command, check=False).returncode:
            sys.exit("The set-up failed, for the reason above. The same command tries it again.")
    stamp.write_text(wanted)


def main(arguments: list) -> None:
    if sys.version_info < (3, 11) or os.name != "posix":
        sys.exit("learnability needs Python 3.11 or later, on Linux, macOS or Windows with WSL.")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return
    os.chdir(ROOT)
    set_up()
    os.environ["PATH"] = f"{VENV / 'bin'}{os.pathsep}{os.environ['PATH']}"
    run = [str(VENV / "bin" / "learnability"), "run"]
    if arguments[:1] == ["setup"]:
        return
    if arguments[:1] == ["test"]:
        command = [PYTHON, "-m", "pytest", "-n", "2", "--dist", "loadgroup", *arguments[1:]]
    elif arguments[:1] == ["quick"]:
        shutil.copytree("config", "quick-look/config", dirs_exist_ok=True)
        command = [*run, "quick-look", *arguments[1:], "--config", QUICK]
    else:
        command = [*run, ".", *arguments]
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
