"""Which of the user's Python files a module needs.

It goes by the text of the files, so that an import inside a function counts before it has run, and
every process finds the same files. Where the text does not say which is meant, all that could be
meant count: to train once too often is better than to keep a stale result.
"""

import ast
import importlib.util
import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from learnability.learners.faults import reporting_faults

_PACKAGE = Path(__file__).parents[1]
_IMPORT_BY_NAME = {"import_module", "__import__"}
_RUN_CODE = {
    *("exec", "run_path", "run_module", "resolve_name"),
    *("spec_from_file_location", "SourceFileLoader"),
}
_CHANGES_PATH = re.compile(rb"sys\.path\b|addsitedir|from sys import .*\bpath\b")
_OUR_FOLDERS = ("results", "checkpoints", "logs")


def files_needed(module: str) -> set[Path]:
    """The module's own file, and all of the user's that it imports. It must have been imported."""
    files = _follow(module, [])
    if any(_CHANGES_PATH.search(path.read_bytes()) for path in files):
        files = _follow(module, _project_files())
    in_project = (path for path in files if path.is_relative_to(Path.cwd()))
    if any(_hides_an_import(_parsed(path)) for path in in_project):
        files |= set(_project_files())
    return files


def is_users(path: Path) -> bool:
    """Whether a file or folder belongs neither to Python, nor to a library installed in it."""
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    is_pythons = path.is_relative_to(sysconfig.get_path("stdlib"))
    return not (is_installed or is_pythons or path.is_relative_to(_PACKAGE))


def module_files(stem: Path) -> list[Path]:
    """The file of the module or package whose path, without any ending, is this."""
    return [path for path in (Path(f"{stem}.py"), stem / "__init__.py") if path.is_file()]


def absolute(path: str) -> Path:
    """Without any `..`, but with links left as they are."""
    return Path(os.path.normpath(Path.cwd() / path))


def _follow(module: str, reachable: list[Path]) -> set[Path]:
    """`reachable` has further files that an import might find, once `sys.path` is changed."""
    found: set[Path] = set()
    waiting = [(folder, module) for folder in _folders_with(module, reachable)]
    while waiting:
        for path in set(_files_of(*waiting.pop())) - found:
            found.add(path)
            for level, name in _imports(_parsed(path)):
                folders = (
                    path.parents[level - 1 : level] if level else _folders_with(name, reachable)
                )
                waiting += [(folder, name) for folder in folders]
    return found


def _folders_with(module: str, reachable: list[Path]) -> set[Path]:
    """The project's folder, and any other of the user's from which this module may come."""
    top, project = module.partition(".")[0], Path.cwd()
    if top in sys.stdlib_module_names or top in ("learnability", "__main__"):
        return {project}
    places = _places(top)
    if not all(map(is_users, places)):
        return {project}
    for path in reachable:
        if path.stem == top:
            places.append(path)
        places += [p for p in path.parents if p.name == top and project in p.parents]
    return {project, *(place.parent for place in places)}


def _places(top: str) -> list[Path]:
    """Where Python would now find a module or package. This runs none of its code."""
    try:
        spec = importlib.util.find_spec(top)
    except ValueError:  # a module that was made in memory
        return []
    if spec and spec.submodule_search_locations:
        return [*map(absolute, spec.submodule_search_locations)]
    return [absolute(spec.origin)] if spec and spec.origin and spec.has_location else []


def _files_of(folder: Path, module: str) -> Iterator[Path]:
    """Those that importing it from this folder runs. A last part of `*` is as in `import *`."""
    for part in module.split("."):
        if part != "*":
            folder /= part
            yield from module_files(folder)
        elif (opening := folder / "__init__.py").is_file() and b"__all__" in opening.read_bytes():
            yield from (*folder.glob("*.py"), *folder.glob("*/__init__.py"))


def _imports(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """For each import, its number of leading dots, and the name of what may be a module."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            before = f"{node.module}." if node.module else ""
            yield from ((node.level, before + alias.name) for alias in node.names)
        elif isinstance(node, ast.Call) and (name := _module_named_in(node)):
            yield 0, name


def _module_named_in(call: ast.Call) -> str:
    """The name in a call such as `import_module("helper")`. Blank for any other call."""
    if _last_name(call.func) in _IMPORT_BY_NAME and len(call.args) == 1 and not call.keywords:
        (argument,) = call.args
        if isinstance(argument, ast.Constant) and not str(argument.value).startswith("."):
            return str(argument.value)
    return ""


def _hides_an_import(tree: ast.AST) -> bool:
    """Whether it runs a module or file that is chosen only as it runs."""
    nodes, loaders = list(ast.walk(tree)), _IMPORT_BY_NAME | _RUN_CODE
    plain = {node.func for node in nodes if isinstance(node, ast.Call) and _module_named_in(node)}
    renamed = (node.name for node in nodes if isinstance(node, ast.alias) and node.asname)
    used = (_last_name(node) for node in nodes if node not in plain)
    return not loaders.isdisjoint([*renamed, *used])


def _last_name(node: ast.AST) -> str:
    """`import_module`, of both that name and `importlib.import_module`."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def _parsed(path: Path) -> ast.AST:
    with reporting_faults(path.name, "as it was read", role="file"):
        return ast.parse(path.read_bytes(), path)


def _project_files() -> list[Path]:
    """Every Python file in the project's folder, outside results and Python's environments."""

    def is_searched(folder: Path) -> bool:
        is_ours = folder.parent == Path.cwd() and folder.name in _OUR_FOLDERS
        is_environment = any(os.path.lexists(folder / n) for n in ("pyvenv.cfg", "conda-meta"))
        return is_users(folder) and not (is_ours or is_environment or folder.name.startswith("."))

    found = []
    for parent, folders, names in os.walk(Path.cwd()):
        folders[:] = [name for name in folders if is_searched(Path(parent, name))]
        found += [Path(parent, n) for n in names if n.endswith(".py") and not n.startswith(".")]
    return [path for path in found if path.is_file()]
