"""The conditions of a sequences study: settings resolved, and strings written out."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from learnability.errors import InputError, suggest
from learnability.inputs.config import Document, Keys
from learnability.inputs.settings import as_list
from learnability.sequences.language.lexicon import Lexicon, localist, read_lexicon
from learnability.sequences.language.own_inputs import OwnInput
from learnability.sequences.language.sources import WAYS, Shared, Source, overridden
from learnability.sequences.language.strings import (
    MAX_WORDS_IN_SET,
    STRESS_MARKS,
    Phase,
    StringSet,
    split_letters,
    split_words,
)
from learnability.sequences.language.test_sets import TestBuilder, TestSet
from learnability.sequences.language.unused import unused_parts
from learnability.sequences.settings import Design, Score, SequenceSettings, Strings

MAX_WITHOUT_REPEATS = 200_000
"""Strings in an epoch, and thousands of strings times their types, under `no_repeats`."""
IDLE = "every phase sets this for itself, so it would change nothing. Give other 'phases'."
_PHASE_KEYS = (*Strings.model_fields, "process", "training", "tests")
_PHASE_TRAINING = ("epochs", "order", "strings_per_epoch", "strings_per_sentence")


@dataclass(frozen=True)
class Condition:
    """One condition's settings, with its training strings and test sets written out."""

    name: str
    settings: Design
    """Those of the last phase."""
    lexicon: Lexicon
    training: StringSet
    """One epoch of the last phase."""
    tests: dict[str, TestSet]
    earlier: list[Phase] = field(default_factory=list)
    fillers: dict[str, list[str]] = field(default_factory=dict)
    """Of each slot in training."""
    notes: list[str] = field(default_factory=list)
    participants: dict[str, OwnInput] = field(default_factory=dict)
    """If there are any, learners hear these in place of the language, and take these tests."""

    def each_participant(self) -> Iterator[tuple[str, "Condition"]]:
        """Each participant's name, and their input as a condition. With none, "" and itself."""
        if not self.participants:
            yield "", self
            return
        settings = heard_once(self.settings).model_copy(update={"process": None})
        for name, own in self.participants.items():
            yield name, Condition(self.name, settings, own.lexicon, own.training, own.tests)

    @property
    def phases(self) -> list[Phase]:
        return [*self.earlier, _phase(self.training, self.settings)]

    @property
    def sweeps_per_epoch(self) -> int:
        return self.phases[-1].sweeps_per_epoch(self.settings.pause)

    @property
    def epochs(self) -> int:
        return sum(phase.epochs for phase in self.phases)

    @property
    def sweeps(self) -> int:
        """All the words that a learner hears, pauses included. With participants, all of theirs."""
        if self.participants:
            return sum(own.sweeps for _, own in self.each_participant())
        return sum(p.epochs * p.sweeps_per_epoch(self.settings.pause) for p in self.phases)

    def for_seed(self, seed: int) -> "Condition":
        """With each process replaced by one string: the walk that this seed hears."""
        earlier = [
            replace(phase, strings=phase.strings.for_seed(seed, number))
            for number, phase in enumerate(self.earlier)
        ]
        return replace(self, earlier=earlier, training=self.training.for_seed(seed, len(earlier)))

    def heard_words(self) -> set[str]:
        """The words of training, in any phase."""
        return set().union(*(phase.strings.words() for phase in self.phases))


def resolve_conditions(settings: SequenceSettings, document: Document, at: Keys) -> list[Condition]:
    """Write out each condition of a study. `at` is the study's place in the config."""
    values, shared = settings.model_dump(include=set(Design.model_fields)), Shared()
    values["training"] = settings.training.model_dump(exclude_unset=True)  # for `heard_once`
    builders = {}
    for name, changes in settings.conditions.items():
        here = (*at, "conditions", name)
        changes = changes or {}
        own = overridden(values, changes)
        if "tests" not in settings.model_fields_set:  # the default is for a study with no others
            own.pop("tests")
            own |= {"tests": changes["tests"]} if changes.get("tests") else {}
        design = document.validate(Design, own, here)
        if "trace" in changes:
            raise document.error((*here, "trace"), "set this for the study, and not a condition.")
        for keys in idle_under(design.phases, changes):
            raise document.error((*here, *keys), IDLE)
        builders[name] = _Builder(design, document, here, at, shared)
        builders[name].check_frequencies(settings, changes, ())
    # One set of units for all conditions, so that a seed gives each the same starting weights.
    words = set().union(*(builder.words() for builder in builders.values()))
    conditions = [builder.condition(name, words) for name, builder in builders.items()]
    training = [source for builder in builders.values() for source in builder.sources]
    tests = [test for builder in builders.values() for test in builder.tests.values()]
    conditions[0].notes.extend(unused_parts(training, tests))
    for condition in conditions:
        builders[condition.name].check_slots()
        if _scores(condition) != _scores(conditions[0]):
            raise document.error(
                (*at, "conditions", condition.name),
                "every condition needs the same test sets with the same scores, to be compared. "
                "Name each test set under the study's own 'tests'.",
            )
    return conditions


def idle_under(phases: list[dict[str, Any]], changes: dict[str, Any]) -> list[Keys]:
    """The changes that every phase overrides."""
    paths: list[Keys] = [
        (key,) for key in changes if key in Strings.model_fields and key not in ("slots", "keep")
    ]
    for block in ("slots", "keep", "process", "training"):
        paths += [(block, key) for key in changes.get(block) or {}]
    return [keys for keys in paths if phases and all(sets(phase, keys) for phase in phases)]


def sets(changes: dict[str, Any], keys: Keys) -> bool:
    """Whether a condition's or a phase's changes replace or clear the setting at these keys."""
    marker = object()
    values: Any = marker
    for key in reversed(keys):
        values = {key: values}
    values = overridden(values, changes)
    for key in keys:
        values = values.get(key) if isinstance(values, dict) else None
    return values is not marker


def with_test_context(condition: Condition) -> Condition:
    """With `testing.reset_context` worked out: unless it is set, it is as in training."""
    design = condition.settings
    if design.testing.reset_context is not None:
        return condition
    testing = design.testing.model_copy(update={"reset_context": design.training.reset_context})
    return replace(condition, settings=design.model_copy(update={"testing": testing}))


def heard_once(design: Design) -> Design:
    """For a stream that has an order of its own, and is heard once unless `epochs` is given."""
    training = design.training
    epochs = training.epochs if "epochs" in training.model_fields_set else 1
    own = {"order": "as_listed", "strings_per_epoch": None, "strings_per_sentence": 1}
    training = training.model_copy(update=own | {"epochs": epochs})
    return design.model_copy(update={"training": training})


def _scores(condition: Condition) -> dict[str, Score]:
    return {name: test.score for name, test in condition.tests.items()}


def _phase(strings: StringSet, design: Design) -> Phase:
    training = design.training
    return Phase(strings, training.order, training.epochs, training.strings_per_sentence)


class _Builder:
    """Makes one condition, and blames each fault on the setting that caused it."""

    def __init__(
        self, design: Design, document: Document, at: Keys, study_at: Keys, shared: Shared
    ) -> None:
        self.design, self.document, self.shared = design, document, shared
        self.at, self.study_at = at, study_at
        self.notes: list[str] = []
        self.sources = [self.phase(index, changes) for index, changes in enumerate(design.phases)]
        self.sources = self.sources or [self.source(design, ())]

        self.tests: dict[str, TestBuilder] = {}
        has_own_tests = "tests" in design.model_fields_set
        if has_own_tests:
            self.add_tests(design, self.sources[-1], (), after=0)
        for number, (changes, source) in enumerate(
            zip(design.phases, self.sources, strict=False), 1
        ):
            if changes.get("tests"):
                self.add_tests(source.design, source, source.keys, number % len(self.sources))
        if not (has_own_tests or design.trace) and all(t.after for t in self.tests.values()):
            self.add_tests(design, self.sources[-1], (), after=0)
        self.held = {string for test in self.tests.values() for string in test.held.strings}
        self.heard = [
            source.strings(self.held, in_order=source.design.training.order == "as_listed")
            for source in self.sources
        ]
        # A file with a word on each line has no string to test, so by default it is traced.
        of_words = not any(" " in string for string in self.heard[-1].strings)
        self.traced = design.trace
        if of_words and self.sources[-1].given.strings and not (design.pause or has_own_tests):
            self.tests = {
                name: test for name, test in self.tests.items() if test.source.keys[0] != "tests"
            }
            self.traced = True

    def error(self, keys: Keys, cause: str) -> InputError:
        inherited = [self.study_at + keys[:n] for n in range(len(keys), -1, -1)]
        return self.document.error(self.at + keys, cause, *inherited)

    def phase(self, index: int, changes: dict[str, Any]) -> Source:
        keys, training = ("phases", index), changes.get("training")
        for key in changes.keys() - _PHASE_KEYS:
            cause = f"a phase can set only {', '.join(_PHASE_KEYS)}. {suggest(key, _PHASE_KEYS)}"
            raise self.error((*keys, key), cause)
        if isinstance(training, dict) and (others := training.keys() - _PHASE_TRAINING):
            cause = f"of training, a phase can set only {', '.join(_PHASE_TRAINING)}."
            raise self.error((*keys, "training", min(others)), cause)
        values = self.design.model_dump(exclude={"tests"})
        values["training"] = self.design.training.model_dump(exclude_unset=True)
        values = overridden(values, changes)
        design = self.document.validate(Design, values, self.at + keys, self.study_at + keys)
        self.check_frequencies(self.design, changes, keys)
        return self.source(design, keys)

    def source(self, design: Design, keys: Keys) -> Source:
        design = heard_once(design) if design.process else design
        return Source(design, design, keys, self.error, self.shared)

    def check_frequencies(self, outer: Strings, changes: dict[str, Any], keys: Keys) -> None:
        """A condition or phase with its own strings may or may not want the same frequencies."""
        if not outer.frequencies or "frequencies" in changes:
            return
        patterns = as_list(changes.get("patterns") or [])
        if len(patterns) == len(outer.frequencies):
            raise self.error(
                (*keys, "patterns"),
                f"is 'frequencies: {outer.frequencies}' meant for these patterns too? If so, "
                "repeat it beside them. For equal frequencies, write 'frequencies: []' there.",
            )
        if any(changes.get(way) for way in (*WAYS, "process")):
            whose = f"Phase {int(keys[1]) + 1}" if keys else f"The condition '{self.at[-1]}'"
            self.notes.append(
                f"{whose} has its own strings, to which 'frequencies: {outer.frequencies}' does "
                "not apply. If that is right, write 'frequencies: []' there."
            )

    def add_tests(self, design: Design, parent: Source, at: Keys, after: int) -> None:
        for name, test in design.tests.items():
            keys = (*at, "tests", name)
            if name in self.tests:
                raise self.error(keys, "another test set has this name.")
            if test.held_out and any(source.process for source in self.sources):
                cause = "no string can be kept out of a process's walks."
                raise self.error((*keys, "held_out"), cause)
            self.tests[name] = TestBuilder(test, parent, keys, after)

    def words(self) -> set[str]:
        try:
            words = set(split_words(self.design.novel_words))
        except ValueError as error:
            raise self.error(("novel_words",), str(error)) from None
        words |= {self.design.pause} if self.design.pause else set()
        grammars = filter(None, (source.grammar for source in self.sources))
        sets = (*self.heard, *(test.held for test in self.tests.values()))
        return words.union(*(each.words() for each in sets), *(g.terminals for g in grammars))

    def condition(self, name: str, words: set[str]) -> Condition:
        lexicon, phases, fillers = self.lexicon(words), [], dict[str, list[str]]()
        for source, strings in zip(self.sources, self.heard, strict=True):
            source.check_words(strings, lexicon)
            phases.append(_phase(self.epoch(source, strings), source.design))
            for slot, own in source.fillers().items():
                fillers[slot] = list(dict.fromkeys(fillers.get(slot, []) + own))
        heard = set().union(*(strings.words() for strings in self.heard))
        known = self.held.union(*(strings.strings for strings in self.heard))
        rules = [each for source in self.sources if (each := source.grammar or source.process)]

        def is_legal(string: str) -> bool:
            return string in known or any(each.accepts(string) for each in rules)

        def usable(after: int) -> list[str]:
            so_far = set().union(*(each.words() for each in self.heard[: after or None]))
            return [w for w in lexicon.words if w in so_far and w != self.design.pause]

        tests = {
            k: each.build(lexicon, self.held, usable(each.after), is_legal)
            for k, each in self.tests.items()
        }
        notes = self.notes + self.warnings(heard)
        if lost := sorted({word for string in self.held for word in string.split()} - heard):
            notes.append(f"With strings held out, training never has the word '{lost[0]}'.")
        if twice := next((s for s in sorted(known) if s.split()[-1] == self.design.pause), ""):
            notes.append(f"'{twice}' ends in the pause, so it is followed by two.")
        coding = "distributed" if lexicon.codes else "localist"
        settings = self.sources[-1].design.model_copy(
            update={"coding": coding, "tests": self.design.tests, "trace": self.traced}
        )
        return Condition(
            name, settings, lexicon, phases[-1].strings, tests, phases[:-1], fillers, notes
        )

    def warnings(self, heard: set[str]) -> list[str]:
        """What its files, test sets and letters may not mean. `heard` has the words of training."""
        found = [warning for source in self.sources for warning in source.warnings]
        for test in self.tests.values():
            found += test.warnings + [each for source in test.sources for each in source.warnings]
        if self.design.letters:
            words = sorted(heard - {self.design.pause})
            if whole := [word for word in words if len(split_letters(word)) > 1]:
                found.append(
                    f"'{whole[0]}' is heard as one word, since 'letters' does not split the words "
                    "of a grammar, or of a pattern with spaces."
                )
            if marks := sorted(heard.intersection(STRESS_MARKS)):
                found.append(f"The stress mark {marks[0]} is heard as a word of its own.")
        return list(dict.fromkeys(found))

    def check_slots(self) -> None:
        """A slot that nothing uses is most likely a slip of the pen."""
        if not (used := self.shared.slots_used):
            return
        blocks: list[tuple[Keys, Strings]] = [((), self.design)]
        blocks += [(source.keys, source.given) for source in self.sources]
        blocks += [(each.source.keys, each.test) for each in self.tests.values()]
        for keys, block in blocks:
            for slot in block.slots.keys() - used:
                cause = f"no pattern has this slot. {suggest(slot, used)}"
                raise self.error((*keys, "slots", slot), cause)

    def lexicon(self, words: set[str]) -> Lexicon:
        design = self.design
        lexicon = read_lexicon(Path(design.lexicon)) if design.lexicon else localist(words)
        if design.coding == "localist":
            lexicon = replace(lexicon, codes=None)
        elif design.coding and not lexicon.codes:
            raise self.error(("coding",), "distributed coding needs a lexicon with codes.")
        if design.pause and design.pause not in lexicon.words:
            raise self.error(("pause",), f"'{design.pause}' is not in {design.lexicon}.")
        return lexicon

    def epoch(self, source: Source, strings: StringSet) -> StringSet:
        training, keys = source.design.training, ("training", "strings_per_epoch")
        if not (tokens := strings.tokens):
            raise source.error((), "all its strings are held out, so there are none to hear.")
        wanted = training.strings_per_epoch or tokens
        if wanted % tokens:
            raise source.error(
                keys,
                f"the {tokens} strings of condition '{self.at[-1]}' cannot be repeated evenly to "
                f"make {wanted}. Use a multiple, such as {(wanted // tokens + 1) * tokens}."
                + (" Held-out strings do not count." if self.held else ""),
            )
        epoch = strings.times(wanted // tokens)
        if epoch.sweeps(self.design.pause) > MAX_WORDS_IN_SET:
            raise source.error(keys, f"an epoch is over the limit of {MAX_WORDS_IN_SET:,} words.")
        if training.strings_per_sentence > 1 and not self.design.pause:
            cause = 'this needs a pause to end each sentence, such as pause: "#".'
            raise source.error(("training", "strings_per_sentence"), cause)
        if training.snapshot_sweeps and len(self.sources) > 1:
            raise self.error(("training", "snapshot_sweeps"), "this cannot go with 'phases'.")
        if training.order == "no_repeats":
            if 2 * max(epoch.repeats) > wanted:
                commonest = epoch.strings[epoch.repeats.index(max(epoch.repeats))]
                cause = f"'{commonest}' is over half of the strings, so it must come twice running."
                raise source.error(("training", "order"), cause)
            if wanted * max(1, len(epoch.strings) / 1000) > MAX_WITHOUT_REPEATS:
                limit = f"{MAX_WITHOUT_REPEATS:,} strings, or fewer with over 1,000 different ones"
                raise source.error(keys, f"an epoch without repeats can have at most {limit}.")
        return epoch
