"""The files that a step declared, and no others: on disk for a job, in memory for a notebook."""

import io
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from learnability.engine.learning.simulation import Simulation
from learnability.engine.storage.files import replacing
from learnability.engine.storage.hdf5 import Arrays, read_arrays

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from learnability.engine.storage.tidy import TableWriter

Name = str | Path
"""Text is a name within the study's folder. A path starts from the project's folder."""

# Without a date, a figure's bytes depend on its data alone.
FIGURE_FORMATS: dict[str, dict[str, None]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}


class Files:
    """A step's way to read its inputs and write its outputs."""

    def __init__(self, folder: Path, declared: Collection[Path], text: Collection[str]) -> None:
        """`text` names the columns that hold text, in any table."""
        self.folder, self.declared, self.text = folder, set(declared), text

    def __contains__(self, name: Name) -> bool:
        return self._located(name) in self.declared

    def path(self, name: Name) -> Path:
        """Where a declared file is. Any other is refused, since its changes would go unseen."""
        if name not in self:
            raise LookupError(f"This step has not declared {self._located(name)}.")
        return self._located(name)

    def open(self, name: Name) -> IO[bytes]:
        return self.path(name).open("rb")

    @contextmanager
    def create(self, name: Name) -> Iterator[IO[bytes]]:
        """Open a file to write. It appears whole, and only if the block ends well."""
        with replacing(self.path(name)) as temporary, temporary.open("wb+") as file:
            yield file

    def result(self, simulation: Simulation) -> Arrays:
        return read_arrays(self.path(simulation.result), simulation.key)

    def table(self, name: Name, text: tuple[str, ...] = ()) -> "pd.DataFrame":
        """Read a table. `text` names further columns of text that may look like numbers."""
        from learnability.engine.storage.tidy import read_tidy  # pandas is slow to import

        with self.open(name) as file:
            return read_tidy(file, [*self.text, *text])

    def write_table(self, name: Name, table: "pd.DataFrame") -> None:
        from learnability.engine.storage.tidy import to_csv

        with self.create(name) as file:
            file.write(to_csv(table).encode())

    @contextmanager
    def table_writer(self, name: str, columns: Sequence[str]) -> Iterator["TableWriter"]:
        """Open a table of any length, to be written as its rows come."""
        from learnability.engine.storage.tidy import writing

        with self.create(name) as file, writing(file, name, columns) as writer:
            yield writer

    def write_figure(self, name: str, figure: "Figure") -> None:
        for kind, metadata in FIGURE_FORMATS.items():
            with self.create(f"figures/{name}.{kind}") as file:
                figure.savefig(file, format=kind, metadata=metadata)
            figure.set_layout_engine(None)  # laid out once, for all formats

    def _located(self, name: Name) -> Path:
        return name if isinstance(name, Path) else self.folder / name


class MemoryFiles(Files):
    """The same in memory. All steps share `contents`: bytes, simulations' arrays and figures."""

    def __init__(
        self,
        folder: Path,
        declared: Collection[Path],
        text: Collection[str],
        contents: dict[Path, Any],
    ) -> None:
        super().__init__(folder, declared, text)
        self.contents = contents

    def open(self, name: Name) -> IO[bytes]:
        return io.BytesIO(self.contents[self.path(name)])

    @contextmanager
    def create(self, name: Name) -> Iterator[IO[bytes]]:
        file = io.BytesIO()
        yield file
        self.contents[self.path(name)] = file.getvalue()

    def result(self, simulation: Simulation) -> Arrays:
        return self.contents[self.path(simulation.result)]

    def write_figure(self, name: str, figure: "Figure") -> None:
        self.contents[self.path(f"figures/{name}.png")] = figure
