"""The first things that the report says about a study of sequences, for a reader new to it."""

from itertools import pairwise

import pandas as pd

from learnability.notes import counted, join_notes
from learnability.report.apa import listed
from learnability.report.blocks import Block, Results, bullets, paragraph
from learnability.sequences.language.strings import slot_of
from learnability.sequences.report.methods import scored_word
from learnability.sequences.scores import SCORES
from learnability.sequences.study import SequenceStudy

MOST_LISTED = 6
LEVEL = 0.05
_UNTESTED = "cannot be tested for a change between conditions, which needs runs that vary"


def question(study: SequenceStudy) -> str:
    who = "simulated learners" if study.has_other_learners else "neural networks"
    asked, factor = f"How well do {who} learn this language", study.settings.factor
    if len(study.conditions) == 1:
        return f"{asked}?"
    return f"{asked}, and does that depend on {'the ' if factor == 'condition' else ''}{factor}?"


def language(study: SequenceStudy) -> str:
    """The examples are all from the first condition."""
    first, factor = study.conditions[0], study.settings.factor
    names, patterns = [c.name for c in study.conditions], first.settings.patterns
    examples = [_cut(phase.strings.strings[0]) for phase in first.for_seed(1).phases]
    heard = f"learners hear strings such as “{examples[-1]}”"
    if 0 < len(patterns) <= 3 and patterns != first.training.strings:
        quoted = [f"“{_cut(pattern)}”" for pattern in patterns]
        heard += f", of the form {listed(quoted, 'or')}"
    heard += "" if first.settings.pause else ", with no pause between them"
    if process := first.training.process:
        heard = (
            f"learners hear a random walk of {counted(process.words, 'word')} on a graph of "
            f"{counted(len(process.states), 'state')}, such as “{examples[-1]}”"
        )
    if first.earlier:
        heard += f" (in the last of {len(examples)} phases; the first has “{examples[0]}”, for one)"
    if len(names) > 1:
        levels = listed(names) if len(names) <= MOST_LISTED else f"{names[0]} to {names[-1]}"
        heard = f"There are {len(names)} conditions ({factor}: {levels}). In the first, {heard}"
    return join_notes(
        f"{heard[0].upper()}{heard[1:]}.",
        _slots(study) if 0 < len(patterns) <= 3 else "",
        _first_test(study) if first.tests else "",
    )


def _first_test(study: SequenceStudy) -> str:
    first = study.conditions[0]
    name, test = next(iter(first.tests.items()))
    trained = {string for phase in first.phases for string in phase.strings.strings}
    # With no pauses, a run of words within a longer string is heard just as a string is.
    stream = "" if first.settings.pause else f" {' | '.join(trained)} "
    new = [s for s in test.grammatical.strings if s not in trained and f" {s} " not in stream]
    has_walk = any(phase.strings.process for phase in first.phases)  # which may hold any of them
    which = "strings" if has_walk or len(new) < len(test.grammatical.strings) else "new strings"
    tested = f"{which} such as “{_cut(new[0])}”" if new else "strings that they heard"
    if test.ungrammatical.strings:
        others = "foils" if test.pairs else "ungrammatical ones"
        tested += f", against {others} such as “{_cut(test.ungrammatical.strings[0])}”"
    predicts = test.position and not (study.has_other_learners or test.ungrammatical.strings)
    verb = f"predict {scored_word(test.position or 2)} of" if predicts else "are scored on"
    return f"In the test set '{name}', learners {verb} {tested}."


def _slots(study: SequenceStudy) -> str:
    """What the slots in the first condition's patterns stand for."""
    first, parts = study.conditions[0].settings, []
    used = {slot_of(word, first.slots) for pattern in first.patterns for word in pattern.split()}
    for slot in (name for name in first.slots if name in used):
        sizes = [len(c.fillers.get(slot, [])) for c in study.conditions]
        unit = (
            "filler"
            if any(" " in f for c in study.conditions for f in c.fillers.get(slot, []))
            else "word"
        )
        if len(set(sizes)) > 1 and all(sizes) and len(sizes) <= MOST_LISTED:
            each = listed([f"{size:,}" for size in sizes], "or")
            parts.append(f"{slot} comes from a set of {each} {unit}s, by condition")
        else:
            parts.append(f"{slot} comes from a set of {counted(sizes[0], unit)}")
    return f"{'; '.join(parts)}." if parts else ""


def headline(study: SequenceStudy, results: Results) -> list[Block]:
    blocks = _learners(study, results) if study.has_other_learners else []
    if study.published or not study.has_other_learners:
        blocks.append(paragraph(_main_learner(study, results)))
    return blocks


def _main_learner(study: SequenceStudy, results: Results) -> str:
    name, test = next(iter(study.conditions[0].tests.items()))
    means = results.read("table1")
    means = means[(means["test"] == name) & (means["score"] == test.score)]
    ours = means[means["source"] == "simulated"]
    if ours.empty:
        return (
            f"On the test set '{name}', '{study.main_learner}' has no score by "
            f"{SCORES[test.score].method}, which needs {SCORES[test.score].needs}."
        )
    who = "network scores" if study.settings.seeds == 1 else "networks score"
    if study.has_other_learners:
        who = f"learner '{study.main_learner}' scores"
    text = f"Our simulated {who} {_percents(ours['mean'])}{_where(study, ours)}"
    for source, theirs in means[means["source"] != "simulated"].groupby("source", sort=False):
        rows = ours[["condition"]].merge(theirs)
        if len(rows):
            where = "" if len(rows) == len(ours) else _where(study, rows)
            by = str(source).removeprefix("published: ")
            text += f", against {_percents(rows['mean'])}{where} as published ({by})"
    sentences = [f"{text}.", _score_is(study, test.score)]
    if ours["trained"].notna().all() and not _is_training(study):
        by = "" if test.trained_score == test.score else f" ({_meaning(test.trained_score)})"
        sentences.append(f"On the training strings, ours is {_percents(ours['trained'])}{by}.")
    pairs = results.read("pairwise")
    return join_notes(*sentences, changes(pairs[pairs["test"] == name], list(ours["condition"])))


def changes(pairs: pd.DataFrame, names: list[str]) -> str:
    """A sentence on how the main learner's score changes over the conditions, if it was tested."""
    how = "After correcting for the number of comparisons, our" if len(names) > 2 else "Our"
    course = _course(pairs, names)
    return f"{how} test score {course}." if course else ""


def answer(means: pd.DataFrame, pairs: pd.DataFrame, names: list[str]) -> str:
    """Which learners beat chance, and how each changes over the conditions, on one test set."""
    score, sentences = means["score"].iloc[0], []
    if (chance := SCORES[score].chance) and len(tested := means.dropna(subset="low")):
        verdicts = {}
        for learner, own in tested.groupby("learner", sort=False):
            above = own["condition"][own["low"].round(9) > chance]
            verdicts[str(learner)] = _above_chance(list(above), len(names))
        sentences += _by_outcome(verdicts)
    if len(names) > 1:
        courses = {}
        for learner, own in pairs.groupby("learner", sort=False):
            by = own["score"].iloc[0]
            course = _course(own, names) or _UNTESTED
            courses[str(learner)] = course if by == score else f"by {SCORES[by].method} {course}"
        sentences += _by_outcome(courses)
    if len(names) > 2 and pairs["p_bonferroni"].notna().any():
        sentences.append("Each learner's comparisons are corrected for their number.")
    return " ".join(sentences)


def _above_chance(above: list[str], of: int) -> str:
    if not above:
        return "is not reliably above chance" + (" in any condition" if of > 1 else "")
    which = f" ({', '.join(above)})" if len(above) <= MOST_LISTED else ""
    where = "every condition" if len(above) == of else f"{len(above)} of {of} conditions{which}"
    return "is reliably above chance" + (f" in {where}" if of > 1 else "")


def _by_outcome(outcomes: dict[str, str]) -> list[str]:
    """A sentence for each outcome, naming the learners that have it."""
    learners: dict[str, list[str]] = {}
    for learner, outcome in outcomes.items():
        learners.setdefault(outcome, []).append(learner)
    return [f"For {listed(names)}, the score {outcome}." for outcome, names in learners.items()]


def _course(pairs: pd.DataFrame, names: list[str]) -> str:
    """Each step and the whole way, by the corrected test that also judges a claim about a pair."""
    asked = [*pairwise(names)] if len(names) <= MOST_LISTED else []
    asked += [(names[0], names[-1])] if len(names) > 2 else []
    tested = {(row.a, row.b): row for row in pairs.dropna(subset="p_bonferroni").itertuples()}
    found: dict[str, list[str]] = {"rises": [], "falls": [], "shows no reliable change": []}
    for a, b in (pair for pair in asked if pair in tested):
        row = tested[a, b]
        way = "falls" if row.difference > 0 else "rises"
        kind = way if row.p_bonferroni < LEVEL else "shows no reliable change"
        found[kind].append(f"from {a} to {b}")
    parts = [
        f"{kind} {listed(steps, 'or' if kind.startswith('shows') else 'and')}"
        for kind, steps in found.items()
        if steps
    ]
    return "; it ".join(parts)


def _learners(study: SequenceStudy, results: Results) -> list[Block]:
    name, test = next(iter(study.conditions[0].tests.items()))
    means = results.read("learner_means")
    means = means[means["shared"] & (means["test"] == name)]
    score, lines, beside = means["score"].iloc[0], [], False
    for learner, rows in means.groupby("learner", sort=False):
        line = f"{learner} {_percents(rows['mean'])}"
        if rows["trained"].notna().any() and not _is_training(study):
            line, beside = f"{line} (on training strings, {_percents(rows['trained'])})", True
        if score == "discrimination" and rows["all_tied"].all():
            line += ", since it finds all these strings equally familiar"
        lines.append(line)
    other = f"On training strings, it is {SCORES[test.trained_score].meaning}."
    lead = join_notes(
        _score_is(study, score),
        other if beside and test.trained_score != score else "",
        *(cohort.exposure for cohort in study.learners),
        f"The simulated learners score{_where(study, means.drop_duplicates('condition'))}:",
    )
    pairs = results.read("learner_pairwise")
    answered = answer(means, pairs[pairs["test"] == name], [c.name for c in study.conditions])
    return [*([Block("answer", answered)] if answered else []), paragraph(lead), bullets(lines)]


def _score_is(study: SequenceStudy, score: str) -> str:
    first, *others = study.conditions[0].tests
    where = f" on the test set '{first}'" if others else ""
    return f"The score{where} is {_meaning(score)}."


def _meaning(score: str) -> str:
    chance = SCORES[score].chance
    return SCORES[score].meaning + (f", where chance is {chance:g}%" if chance else "")


def _is_training(study: SequenceStudy) -> bool:
    """Whether the first test set is just the training strings."""
    return not study.has_participants and all(
        set(next(iter(c.tests.values())).grammatical.strings) == set(c.training.strings)
        for c in study.conditions
    )


def _percents(values: pd.Series) -> str:
    if values.isna().all():
        return "not applicable"
    if len(values) > MOST_LISTED:
        least, most = f"{values.min():.1f}%", f"{values.max():.1f}%"
        if least != most:
            return f"between {least} and {most}"
        return f"{least} {'in every condition' if values.notna().all() else 'wherever it applies'}"
    return listed(["not applicable" if pd.isna(value) else f"{value:.1f}%" for value in values])


def _where(study: SequenceStudy, rows: pd.DataFrame) -> str:
    if len(study.conditions) == 1 or len(rows) > MOST_LISTED:
        return ""
    return f" ({study.settings.factor}: {', '.join(rows['condition'])})"


def _cut(string: str, most: int = 15) -> str:
    words = string.split()
    return " ".join(words[:most]) + (" …" if len(words) > most else "")
