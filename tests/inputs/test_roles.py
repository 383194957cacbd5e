"""The tables of a study follow its settings, and say which column played which role."""

import tracemalloc

import pytest
from pydantic import ValidationError

from learnability.errors import InputError
from learnability.inputs.roles import TableSettings, reading_tables
from learnability.sequences.language.lexicon import read_lexicon
from learnability.sequences.language.string_files import read_strings
from learnability.verbs.counts import read_counts


@pytest.fixture
def read(tmp_path):
    def with_columns(reader, text, **columns):
        (tmp_path / "t.csv").write_text(text)
        with reading_tables(TableSettings(columns=columns)) as roles:
            return reader(tmp_path / "t.csv"), [(r.role, r.column) for r in roles]

    return with_columns


@pytest.mark.parametrize(
    ("reader", "text", "role", "choice"),
    [
        (read_strings, "sentence,stimulus\na b,c d\n", "string", "stimulus"),
        (read_strings, "string,shown\na b,300\nb a,310\n", "frequency", "none"),
        (read_strings, "string,count,n\na b,3,2\n", "frequency", "n"),
        (read_lexicon, "word,bits\na,01\nb,10\n", "code", "bits"),
        (read_counts, "verb,frame,count,n\na,x,1,2\na,y,3,4\n", "grammatical", "n"),
        (read_counts, "lemma,x,y\na,1,2\nb,3,4\n", "verb", "lemma"),
    ],
)
def test_the_setting_that_a_refusal_names_decides(read, reader, text, role, choice):
    with pytest.raises(InputError, match=f"columns.{role}"):
        read(reader, text)
    _, roles = read(reader, text, **{role: choice})
    assert (role, "(none)" if choice == "none" else choice) in roles


def test_the_structures_can_be_listed(read):
    text = "id,verb,x,y,both\n1,a,1,2,3\n2,b,7,4,11\n"
    with pytest.raises(InputError, match=r"columns\.structures"):
        read(read_counts, text)
    assert read(read_counts, text, structures=["x", "y"])[0].grammatical == [[1, 2], [7, 4]]


def test_an_unknown_encoding():
    with pytest.raises(ValidationError, match="is not an encoding"):
        TableSettings(encoding="ansii")


def test_millions_of_lines_are_counted_before_they_are_kept(tmp_path):
    (tmp_path / "t.txt").write_bytes(b"a b\n" * 24_000_000)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="over the limit"):
            read_strings(tmp_path / "t.txt")
        assert tracemalloc.get_traced_memory()[1] < 400e6
    finally:
        tracemalloc.stop()
        (tmp_path / "t.txt").unlink()
