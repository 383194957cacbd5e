"""No table of the examples loses a column, or changes a number."""

import json
import shutil

import pytest
from frozen import FROZEN, fingerprint
from projects import ROOT, run_here

TABLES = json.loads(FROZEN.read_text())


@pytest.mark.slow
@pytest.mark.parametrize("example", sorted({name.split("/")[0] for name in TABLES}))
def test_an_examples_tables_are_as_frozen(example, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples" / example, tmp_path / example))
    own = {n.removeprefix(f"{example}/"): t for n, t in TABLES.items() if n.startswith(example)}
    run_here(*own)
    changed = []
    for path, columns in own.items():
        found = fingerprint(path)
        assert list(found)[: len(columns)] == list(columns), path
        changed += [(path, name) for name in columns if not _same(found[name], columns[name])]
    assert not changed


def _same(found, frozen):
    if isinstance(frozen, str):
        return found == frozen
    return found == pytest.approx(frozen, rel=1e-5, abs=1e-6)
