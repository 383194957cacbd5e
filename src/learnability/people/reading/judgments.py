"""People's judgments: read from trial-level files, checked against the study, and counted."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from learnability.errors import InputError
from learnability.inputs.names import natural_order
from learnability.notes import counted, warn
from learnability.people.reading import our_experiment
from learnability.people.reading.answer_coding import Item
from learnability.people.reading.files import TrialFile, read_files
from learnability.people.reading.items import GivenTest
from learnability.people.reading.reader import SessionReader
from learnability.people.reading.sessions import Session, choose_sessions, keep_one_source
from learnability.people.reading.stimulus_files import WordsOfFiles
from learnability.people.records import Answer, Exposure, Judgments, Participant, Trial
from learnability.people.settings import JudgmentSettings
from learnability.verbs.counts import Counts

MOST_WARNINGS = 5
NO_FILES = "The folder under 'judgments' has no participants' files yet, so nobody is analysed."
NOT_OURS = "changes nothing, since our own experiment made none of these."


def has_files(settings: JudgmentSettings) -> bool:
    """Whether there is anything to read. A folder may wait empty for its experiment."""
    warn(settings.path, NO_FILES if is_waiting(settings) else "")
    return not is_waiting(settings)


def is_waiting(settings: JudgmentSettings) -> bool:
    """Whether the path is an empty folder."""
    path = Path(settings.path)
    return path.is_dir() and not any(path.glob("[!.]*"))


def read_judgments(
    settings: JudgmentSettings,
    *,
    cells: set[tuple[str, str]] | None = None,
    tests: Mapping[str, Mapping[str, GivenTest]] | None = None,
    counts: Counts | None = None,
    vocabulary: set[str] | None = None,
    heard_hash: our_experiment.HeardHash | None = None,
    words_of_files: WordsOfFiles | None = None,
) -> Judgments:
    """Everyone's answers, matched to a verbs study's `cells` or a sequences study's `tests`.

    The other arguments say what our experiment now teaches. Anyone taught otherwise is left out.
    """
    if not tests and (
        settings.scale or settings.within or settings.question not in (None, "yes_no")
    ):
        raise InputError(
            "judgments: a study of verbs takes yes/no answers here, with conditions between "
            "participants. Ratings of verbs go under 'ratings'."
        )
    reader = SessionReader(settings, cells or set(), tests or {}, counts, heard_hash)
    path, participant = Path(settings.path), settings.columns.participant
    files = read_files(
        path, reader.layout.expected(), settings.prepare, participant, words_of_files
    )
    return gather(reader, files, vocabulary)


def gather(
    reader: SessionReader, files: list[TrialFile], vocabulary: set[str] | None = None
) -> Judgments:
    """Read the files, choose who is analysed, and check the reading."""
    settings = reader.settings
    for file in files:
        reader.read(file)
    sessions = sorted(reader.sessions, key=lambda session: session.name)
    choose_sessions(sessions, settings)
    if vocabulary:
        our_experiment.keep_one_vocabulary(sessions, vocabulary)
    if not any(session.logged for session in sessions):
        for key in sorted(settings.model_fields_set & {"failed_checks", "unheard"}):
            warn(settings.path, f"judgments.{key} {NOT_OURS}")
    reader.check_conditions()
    reader.record_roles()
    if not (source := keep_one_source(sessions)):
        left_out = Counter(session.left_out for session in sessions)
        reasons = "; ".join(f"{reason}: {n}" for reason, n in left_out.items()) or "no trials"
        raise reader.missing_column or InputError(
            f"{settings.path}: there is nobody to analyse ({reasons}). "
            "Check judgments.keep and judgments.columns, or rearrange the rows with "
            "judgments.prepare."
        )
    our_experiment.note_shared_slots(sessions)
    kept = [session for session in sessions if not session.left_out]
    question, scale = reader.question(kept)
    doubts = list(reader.doubts(kept))
    if grave := next((doubt for doubt in doubts if doubt.stops), None):
        raise InputError(grave.message)
    warnings = [*(doubt.message for doubt in doubts), *_about_keep(reader, kept)]
    return Judgments(
        source=source,
        participants=[
            Participant(s.name, s.condition, s.source, s.path.name, s.left_out, s.note)
            for s in sessions
        ],
        answers=[answer for s in kept for answer in _counted(s)],
        productions=[typed for s in kept for typed in sorted(s.productions, key=repr)],
        replies=[reply for s in kept for reply in sorted(s.replies, key=repr)],
        trials=sorted(trial for s in kept for trial in _trials(s)) if reader.tests else [],
        question=question,
        scale=scale,
        exposures=[s.exposure for s in kept if s.exposure],
        rt_limits=settings.rt_limits,
        reading=[
            f"for example, {_one_trial(kept[0], scale)}",
            f"read {_trials_each(kept)}",
            *reader.remarks,
        ],
        warnings=list(dict.fromkeys(warnings))[:MOST_WARNINGS],
    )


def _about_keep(reader: SessionReader, kept: list[Session]) -> Iterator[str]:
    """Signs that `keep` lost rows by a slip."""
    for column, values in reader.unmatched.items():
        for value in sorted(values):
            yield f"judgments.keep: no row has '{value}' in '{column}'."
    if reader.settings.keep and len(kept) > 2 and all(len(each.answers) == 1 for each in kept):
        yield "judgments.keep leaves one trial for each person. Is its column filled on every row?"


def _one_trial(session: Session, scale: tuple[float, float] | None) -> str:
    """A trial in words. It is the first in the study's order, so that no file's order decides."""
    if session.exposure:
        return _first_answer(session.exposure)
    item, response = min(session.answers)
    sentence = f"'{item.string}'" if item.string else f"'{item.verb}' in '{item.structure}'"
    if scale:
        least, most = scale
        rating = least + response * (most - least)
        return f"{session.name} rated {sentence} {rating:g}, where {most:g} is most grammatical."
    if item.foil:
        chosen, other = (item.string, item.foil) if response else (item.foil, item.string)
        did = f"chose '{chosen}' over '{other}'"
    else:
        did = f"{'accepted' if response else 'rejected'} {sentence}"
    if item.grammatical is None:
        return f"{session.name} {did}."
    return f"{session.name} {did}: {'correct' if response == item.grammatical else 'wrong'}."


def _first_answer(own: Exposure) -> str:
    """The first trial that has a time, or else the first that has a guess."""
    timed = [place for place, time in enumerate(own.times) if time is not None]
    place = timed[0] if timed else next(n for n, guess in enumerate(own.responses) if guess)
    word, outcome = own.words[place], "correct" if own.correct[place] else "wrong"
    if timed:
        did = f"took {own.times[place]:g} ms to respond to '{word}'"
    else:
        did = f"guessed '{own.responses[place]}', and was then shown '{word}'"
    return f"at word {place + 1:,}, {own.participant} {did}: {outcome}."


def _trials_each(sessions: list[Session]) -> str:
    """How many answered trials each person has, from the commonest number to the rarest."""
    totals: Counter[str] = Counter()
    for session in sessions:
        totals[session.name] += (
            session.exposure.answered if session.exposure else len(session.answers)
        )
    people: dict[int, list[str]] = {}
    for name in sorted(totals, key=natural_order):
        people.setdefault(totals[name], []).append(name)
    groups = [
        f"{counted(size, 'trial')} for "
        + (", ".join(names) if len(names) <= 4 else f"each of {len(names):,} participants")
        for size, names in sorted(people.items(), key=lambda each: (-len(each[1]), -each[0]))
    ]
    if len(groups) > 8:
        return f"{min(people):,} to {max(people):,} trials for each of {len(totals):,} people."
    return "; ".join(groups) + "."


def _counted(session: Session) -> list[Answer]:
    """The answers to each sentence are summed, whichever foil or test set it came with."""
    answers: dict[Item, list[float]] = {}
    for item, response in sorted(session.answers):
        sentence = Item(
            item.condition, item.verb, item.structure, item.string, grammatical=item.grammatical
        )
        answers.setdefault(sentence, []).append(response)
    return [
        Answer(
            participant=session.name,
            condition=item.condition,
            verb=item.verb,
            structure=item.structure,
            string=item.string,
            grammatical=item.grammatical,
            yes=sum(given),
            trials=len(given),
        )
        for item, given in answers.items()
    ]


def _trials(session: Session) -> list[Trial]:
    seed = session.seed or 0
    return [
        Trial(
            participant=session.name,
            condition=item.condition,
            test=item.test,
            string=item.string,
            foil=item.foil,
            grammatical=bool(item.grammatical),
            response=response,
            seed=seed,
            tests=item.tests,
        )
        for item, response in session.answers
    ]
