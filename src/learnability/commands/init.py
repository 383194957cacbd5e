"""`learnability init DIR`: write a working project."""

import argparse
import shlex
import shutil
from pathlib import Path

from learnability.engine.storage.provenance import workflow_root
from learnability.errors import InputError

PAPERS, BATTERY = "papers", "examples/battery/config"
IGNORED = ".learnability/\n.snakemake/\ncheckpoints/\nlogs/\nresults/\n"


def main(argv: list[str]) -> int:
    root = workflow_root()
    examples = {PAPERS: root} | {path.name: path for path in sorted(root.glob("examples/*/"))}
    experiments = {path.name: path for path in sorted(root.glob(f"{BATTERY}/experiments/*/"))}
    parser = argparse.ArgumentParser(
        prog="learnability init", description="Write a working, commented project into a folder."
    )
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument(
        "--example",
        choices=examples | experiments,
        default=PAPERS,
        metavar="NAME",
        help=f"{', '.join(examples)}; or one experiment of the battery: "
        f"{', '.join(name for name in experiments if name not in examples)}. Default: papers.",
    )
    options = parser.parse_args(argv)
    folder, name = options.folder, options.example
    example = examples.get(name, examples["battery"])
    others = [] if name in examples else [other for other in experiments if other != name]
    copies = {
        "config": example / "config",
        "profiles/slurm": root / "profiles/slurm",
    }
    modules = [] if name == PAPERS else sorted(example.glob("*.py"))
    for path in [folder / each for each in (*copies, *(module.name for module in modules))]:
        if path.exists():
            raise InputError(f"{path} already exists, and is left as it is. Use a new folder.")
    try:
        for place, source in copies.items():
            ignore = shutil.ignore_patterns(*others)
            shutil.copytree(source, folder / place, copy_function=shutil.copyfile, ignore=ignore)
        if name not in examples:  # alone, an experiment has its ordinary tables too
            study = folder / f"config/experiments/{name}/study.yaml"
            study.write_bytes(study.read_bytes().replace(b"  leaderboard_only: true\n", b""))
            if b"kind: sequences" not in study.read_bytes():  # it has no use for their learners
                (folder / "config/config.yaml").write_text("study_folders: config/experiments\n")
        for module in modules:
            shutil.copyfile(module, folder / module.name)
        shutil.copyfile(root / "config/README.md", folder / "config/README.md")
        if not (folder / ".gitignore").exists():
            (folder / ".gitignore").write_text(IGNORED)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror or error}).") from None
    print(f"Wrote {folder / 'config/config.yaml'}. Run it with:")
    print(f"    learnability run {shlex.quote(str(folder))}")
    return 0
