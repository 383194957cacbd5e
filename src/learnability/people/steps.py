"""What the steps about people share. Each step imports its libraries itself."""

from learnability.engine.files import Files
from learnability.engine.steps import Figure, step
from learnability.people.captions import FIGURES
from learnability.people.records import Judgments


def people_tables(*names: str) -> list[str]:
    return [f"people_{name}.csv" for name in names]


def people_figures(*names: str) -> list[Figure]:
    return [Figure(name, FIGURES[name][1]) for name in names]


def judgments_of(study: object) -> Judgments | None:
    return getattr(study, "judgments", None)


def took_a_test(study: object) -> bool:
    return (judgments := judgments_of(study)) is not None and not judgments.during_exposure


def answered_during_exposure(study: object) -> bool:
    return (judgments := judgments_of(study)) is not None and judgments.during_exposure


@step(outputs=people_tables("participants"), when=judgments_of)
def list_people(files: Files, name: str, judgments: Judgments) -> None:
    """List who is analysed, and who is left out and why."""
    from learnability.people import tables

    files.write_table("people_participants.csv", tables.participants(name, judgments))


@step(outputs=people_tables("answers"), when=took_a_test)
def list_answers(files: Files, kind: str, judgments: Judgments) -> None:
    """Count each person's answers to each item."""
    from learnability.people import tables

    unused = ["string", "grammatical"] if kind == "verbs" else ["verb", "structure"]
    tables.write(files, judgments, answers=tables.answers(judgments).drop(columns=unused))
