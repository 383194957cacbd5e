"""A study in which each learner hears what one participant heard, and takes their tests."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from learnability.errors import InputError
from learnability.inputs.cells import is_none
from learnability.inputs.config import Document, Keys
from learnability.inputs.names import natural_order
from learnability.people.reading.conditions import ConditionReader
from learnability.people.reading.exposure import ExposureColumns, ExposureReader
from learnability.people.reading.files import TrialFile, read_files
from learnability.people.reading.items import GivenTest
from learnability.people.reading.judgments import gather, has_files, is_waiting
from learnability.people.reading.listeners import Listeners
from learnability.people.reading.log_files import expected_names
from learnability.people.reading.logs import Logs
from learnability.people.reading.own_items import LoggedReader, OwnColumns, OwnItemReader
from learnability.people.reading.stimulus_files import WordsOfFiles
from learnability.people.records import Judgments
from learnability.people.settings import DURING_EXPOSURE, HeardSettings, JudgmentSettings
from learnability.sequences.language.conditions import Condition, heard_once, resolve_conditions
from learnability.sequences.language.lexicon import Lexicon, read_lexicon
from learnability.sequences.language.own_inputs import FROM_TRIALS
from learnability.sequences.language.sources import WAYS, overridden
from learnability.sequences.language.strings import StringSet, split_words
from learnability.sequences.settings import Design

if TYPE_CHECKING:
    from learnability.project.studies import SequenceConfig

_LANGUAGES = (*WAYS, "process", "phases")
_OF_A_LANGUAGE = (*_LANGUAGES, "frequencies", "keep", "max_words", "sample")
_ORDER = ("order", "strings_per_epoch", "strings_per_sentence", "snapshot_sweeps")
_NOT_WITH_LOGS = {
    "replicas": "a replica draws new words and orders, but a log fixes both. To see how much they "
    "matter, describe the language in a study of its own.",
    "battery": "the battery runs every learner on one language, and not on participants' logs.",
}
_FOR_ALL_LOGS = ("pause", "letters", "lexicon", "novel_words")


class Heard(NamedTuple):
    conditions: list[Condition]
    """Each with its participants."""
    judgments: Judgments | None
    language: list[Condition]
    """As the config describes it for the study's experiment. Empty if it describes none."""


def follows_logs(settings: "SequenceConfig") -> bool:
    """Answers during exposure need each person's words, which by default are in the same files."""
    judged = _judgment_settings(settings)
    during_exposure = judged and judged.question in DURING_EXPOSURE and not is_waiting(judged)
    return bool(settings.heard or during_exposure)


def _judgment_settings(settings: "SequenceConfig") -> JudgmentSettings | None:
    """With the question that the study's own experiment asks during exposure, if none is given."""
    judged, asked = settings.judgments, settings.experiment and settings.experiment.question
    if judged and not judged.question and asked in DURING_EXPOSURE:
        return judged.model_copy(update={"question": asked})
    return judged


class HeardStudy:
    """Reads the logs and any judgments, and makes conditions that have participants."""

    def __init__(
        self, settings: "SequenceConfig", words_of_files: WordsOfFiles, document: Document, at: Keys
    ) -> None:
        self.words_of_files = words_of_files
        self.settings, self.document, self.at = settings, document, at
        judged = _judgment_settings(settings)
        self.judged = judged if judged and has_files(judged) else None
        self.during_exposure = bool(self.judged and self.judged.question in DURING_EXPOSURE)
        self.blocks: dict[Keys, dict[str, Any]] = {
            (): settings.model_dump(exclude_unset=True),
            **{("conditions", name): own or {} for name, own in settings.conditions.items()},
        }
        """What the study, and each of its conditions, has written."""
        self.has_language, self.has_tests = self._has(*_LANGUAGES), self._has("tests")
        self._refuse_other_settings()

    def read(self) -> Heard:
        """Those whose answers are analysed have learners, or everyone if there are no answers."""
        settings = self.settings
        logs, files = self._read_files()
        written = self._written_out(logs)
        lexicon = read_lexicon(Path(settings.lexicon)) if settings.lexicon else Lexicon([], None)
        lexicon = replace(lexicon, codes=None) if settings.coding == "localist" else lexicon
        if settings.coding == "distributed" and not lexicon.codes:
            raise self._error(("coding",), "distributed coding needs a lexicon with codes.")
        try:
            novel = set(split_words(settings.novel_words))
        except ValueError as error:
            raise self._error(("novel_words",), str(error)) from None
        judgments = None
        if self.judged:
            reader = self._reader(self.judged, logs, written, novel.union(lexicon.words))
            judgments = replace(gather(reader, files), have_logs=True)
        elif len(settings.conditions) > 1 and not logs.has_conditions:
            cause = "no column of the log gives the condition. Name one here."
            raise self._error(("heard", "columns", "condition"), cause)
        listeners = Listeners(logs, judgments, lexicon, novel)
        conditions = self._conditions(listeners, written, lexicon)
        warnings = [*logs.warnings, *logs.near_doubles(), *listeners.warnings()]
        conditions[0].notes.extend(dict.fromkeys(warnings))
        if self.has_language and not settings.experiment:
            conditions[0].notes.append(
                "Learners hear the words in the participants' files, and not the config's language."
            )
        return Heard(conditions, judgments, written if self.has_language else [])

    def _has(self, *keys: str) -> bool:
        return any(block.get(key) for block in self.blocks.values() for key in keys)

    def _error(self, keys: Keys, cause: str) -> InputError:
        places = [(*self.at, *keys[:length]) for length in range(len(keys), -1, -1)]
        return self.document.error(places[0], cause, *places[1:])

    def _refuse_other_settings(self) -> None:
        """A language may stand beside logs only where it was, or will be, taught to people."""
        is_taught = self.has_language and (self.settings.experiment or not self.settings.heard)
        experiment = self.settings.experiment
        if experiment and experiment.model_fields_set != {"stimuli"} and not self.has_language:
            raise self._error(("experiment",), "an experiment needs a language to teach.")
        for at, block in self.blocks.items():
            refusals: list[tuple[Keys, str]] = [
                ((key,), cause)
                for key, cause in _NOT_WITH_LOGS.items()
                if block.get(key) is not None
            ]
            if at:
                cause = "with participants' logs, this must be the same in every condition."
                refusals += [((key,), cause) for key in _FOR_ALL_LOGS if key in block]
            if not is_taught:
                cause = "'heard' gives the words and their order, so this cannot go with it."
                refusals += [((key,), cause) for key in _OF_A_LANGUAGE if block.get(key)]
                given = block.get("training") or {}
                refusals += [(("training", key), cause) for key in _ORDER if given.get(key)]
                if block.get("slots") and not self.has_tests:
                    refusals.append((("slots",), cause))
            for name, test in (block.get("tests") or {}).items():
                if isinstance(test, dict) and (test.get("held_out") or test.get("item_choice")):
                    cause = "'held_out' and 'item_choice' cannot go with participants' logs."
                    refusals.append((("tests", name), cause))
            if refusals:
                raise self._error((*at, *refusals[0][0]), refusals[0][1])

    def _read_files(self) -> tuple[Logs, list[TrialFile]]:
        """The logs, and the files of answers. One that holds both is read once."""
        settings, judged, heard = self.settings, self.judged, self._log_settings()
        expected, files = expected_names(heard), None
        if judged:
            layout = ExposureColumns(judged) if self.during_exposure else OwnColumns(judged, [])
            names = layout.expected() + expected
            files = read_files(
                Path(judged.path),
                names,
                judged.prepare,
                judged.columns.participant,
                self.words_of_files,
            )
        if judged and files and self._is_same_path(heard) and heard.prepare == judged.prepare:
            log_files = files
        else:
            path, participant = Path(heard.path), heard.columns.participant
            log_files = read_files(
                path, expected, heard.prepare, participant, self.words_of_files, may_be_streams=True
            )
        is_named = self.has_language or "conditions" in settings.model_fields_set
        logs = Logs(
            heard,
            log_files,
            ConditionReader(settings.conditions if is_named else ()),
            letters=settings.letters,
            pause=settings.pause,
            within=bool(judged and judged.within),
        )
        return logs, files or []

    def _is_same_path(self, heard: HeardSettings) -> bool:
        return bool(self.judged and Path(heard.path).resolve() == Path(self.judged.path).resolve())

    def _log_settings(self) -> HeardSettings:
        """A log in the judgments' files takes from their settings what it leaves out."""
        heard, judged = self.settings.heard, self.judged
        if heard is None:
            assert judged
            heard = HeardSettings(path=judged.path, keep=judged.keep)
        if judged and self._is_same_path(heard):
            shared = {
                role: getattr(heard.columns, role) or getattr(judged.columns, role)
                for role in ("participant", "trial", "condition")
            }
            columns = heard.columns.model_copy(update=shared)
            prepare = heard.prepare or judged.prepare
            heard = heard.model_copy(update={"columns": columns, "prepare": prepare})
        return heard.model_copy(update={"prepare": None}) if is_none(heard.prepare) else heard

    def _written_out(self, logs: Logs) -> list[Condition]:
        """The config's own language and tests. With tests alone, all the logs are the language."""
        if self.has_language:
            return resolve_conditions(self.settings, self.document, self.at)
        if self.has_tests:
            settings = self.settings.model_copy(update={"patterns": logs.strings})
            return resolve_conditions(settings, self.document, self.at)
        return []

    def _reader(
        self, judged: JudgmentSettings, logs: Logs, written: list[Condition], declared: set[str]
    ) -> LoggedReader:
        if self.during_exposure:
            return ExposureReader(judged, logs, declared)
        if not self.has_tests:
            return OwnItemReader(judged, logs)
        tests = {c.name: {name: GivenTest.of(t) for name, t in c.tests.items()} for c in written}
        return LoggedReader(judged, logs, tests)

    def _conditions(
        self, listeners: Listeners, written: list[Condition], lexicon: Lexicon
    ) -> list[Condition]:
        """Those that have participants: in the config's order, or else in that of their names."""
        order, by_name = list(self.settings.conditions), {each.name: each for each in written}
        names = sorted(listeners.conditions, key=natural_order)
        names = [name for name in order if name in names] if set(names) <= set(order) else names
        conditions = []
        for name in names:
            design = self._design(name, has_codes=bool(lexicon.codes))
            described = by_name.get(name, written[0]).tests if self.has_tests else {}
            inherited = {
                test
                for test, own in design.tests.items()
                if not (self.has_language or own.pairs or any(getattr(own, way) for way in WAYS))
            }
            people = listeners.own_inputs(name, described, inherited)
            conditions.append(
                Condition(name, design, lexicon, StringSet(), described, participants=people)
            )
        taken = {t for c in conditions for own in c.participants.values() for t in own.tests}
        if self.has_tests:
            tested = [test for test in conditions[0].tests if test in taken]
            if not tested:
                cause = "no participant heard all the words of any of these strings."
                raise self._error(("tests",), cause)
            return [replace(c, tests={test: c.tests[test] for test in tested}) for c in conditions]
        tests = dict.fromkeys(sorted(taken, key=natural_order), FROM_TRIALS)
        return [replace(condition, tests=tests) for condition in conditions]

    def _design(self, condition: str, has_codes: bool) -> Design:
        """A condition's settings, without any language."""
        values = {k: v for k, v in self.blocks[()].items() if k in Design.model_fields}
        values = overridden(values, self.blocks.get(("conditions", condition), {}))
        values = {key: value for key, value in values.items() if key not in _OF_A_LANGUAGE}
        design = self.document.validate(Design, values, (*self.at, "conditions", condition))
        if self.has_language:  # its epochs are in the logs already
            training = design.training.model_copy(update={"epochs": 1, "snapshot_sweeps": []})
            design = design.model_copy(update={"training": training})
        changes: dict[str, Any] = {"coding": "distributed" if has_codes else "localist"}
        if self.during_exposure or not (self.judged or self.has_tests):
            changes["trace"] = True  # with no test, it is all that a learner can show
        return heard_once(design).model_copy(update=changes)
