"""The examples' tables, frozen as a fingerprint of each column.

A column of text is kept as a hash. A column of numbers is kept as sums, which another CPU repeats
within rounding. `python tests/frozen.py FOLDER...` prints them for finished projects.
"""

import hashlib
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

FROZEN = Path(__file__).parent / "data/frozen.json"


def fingerprint(path):
    table = pd.read_csv(path, dtype={"condition": str}, low_memory=False)
    if "learner" in table:  # its draws go through the CPU's own logarithm
        table = table[table["learner"] != "segmenter"]
    found = {}
    for name, column in table.drop(columns="note", errors="ignore").items():
        if column.dtype.kind in "if":
            values = column.to_numpy(float)
            known = np.isfinite(values)
            places = np.arange(1, len(values) + 1)[known]
            sums = len(values), places.sum(), abs(values[known]).sum(), values[known] @ places**0.5
            found[name] = [float(f"{each:.10g}") for each in sums]
        else:
            found[name] = hashlib.sha256("\n".join(map(str, column)).encode()).hexdigest()[:10]
    return found


if __name__ == "__main__":
    lines = [
        f'"{folder.name}/{path.relative_to(folder)}": {json.dumps(fingerprint(path))}'
        for folder in map(Path, sys.argv[1:])
        for path in sorted(folder.glob("results/*/*.csv*"))
        if not path.name.startswith(("people_", "columns"))
    ]
    print("{\n" + ",\n".join(lines) + "\n}")
