"""Made-up files of trials, with decoy columns under random names, against what people really did.

A sound file is read rightly and never stops. A file with a trap is read rightly, stops or warns.
"""

import csv
import random
import string

import pytest

from learnability.errors import InputError
from learnability.people.reading.items import GivenTest
from learnability.people.reading.judgments import read_judgments
from learnability.people.settings import JudgmentSettings

WORDS = [f"{a} {b}" for a in ("ka", "ne", "fi", "zo") for b in ("li", "po")]
FOILS = [" ".join(reversed(word.split())) for word in WORDS]
TESTS = {"all": {"t": GivenTest(dict.fromkeys(WORDS, True) | dict.fromkeys(FOILS, False))}}
CELLS = [(f"V{verb}", structure) for verb in range(8) for structure in ("S1", "S2")]
TASKS = ["yes_no", "choice", "verbs"]
TRAPS = ["key", "swapped", "swapped blocks", "practice", "one button", "shared id", "two answers"]


class Experiment:
    """Each trial has a `right` key and a `pressed` one, as places in `keys`."""

    def __init__(self, task, seed):
        self.task, self.random = task, random.Random(f"{task} {seed}")
        pick = self.random.choice
        usual = [("left", "right")] if task == "choice" else [("yes", "no"), ("y", "n")]
        self.keys = pick([*usual, ("f", "j"), ("0", "1"), ("1", "2")])
        meanings = ("first", "second") if task == "choice" else ("grammatical", "ungrammatical")
        listed = {} if self.keys in usual else dict(zip(meanings, self.keys, strict=True))
        self.settings = {"responses": listed}
        self.marks = pick([("0", "1"), ("false", "true"), ("no", "yes")])
        self.size, self.blocks = pick([4, 6, 8]), pick([1, 2, 4])
        self.is_shuffled = self.random.random() < 0.8
        self.people = {f"p{n}": self.session() for n in range(pick([4, 6, 12]))}
        self.columns = {"response": lambda trial: self.keys[trial["pressed"]]}

    def name(self):
        return "".join(self.random.choices(string.ascii_lowercase, k=7))

    def session(self):
        skill, hand, trials = self.random.uniform(0.55, 0.95), self.random.randrange(2), []
        for block in range(self.blocks):
            items = [(n, right) for n in range(self.size) for right in (0, 1)]
            if self.is_shuffled:
                self.random.shuffle(items)
            for place, (item, right) in enumerate(items):
                pressed = right if self.random.random() < skill else 1 - right
                where = {"block": block, "place": place, "number": len(trials), "hand": hand}
                trials.append({"item": item, "right": right, "pressed": pressed, **where})
        return trials

    def add_decoys(self, *without):
        keys, marks, pick = self.keys, self.marks, self.random.choice
        decoys = {
            "key": lambda t: keys[t["right"]],
            "score": lambda t: marks[t["pressed"] == t["right"]],
            "error": lambda t: marks[t["pressed"] != t["right"]],
            "is right": lambda t: marks[t["right"]],
            "label": lambda t: ("A", "B")[t["pressed"]],
            "outcome": lambda t: f"o{t['right']}{t['pressed']}",
            "hand": lambda t: ("left", "right")[t["hand"]],
            "native": lambda t: marks[t["hand"]],
            "consent": lambda t: marks[1],
            "coin": lambda t: pick(marks),
            "rare": lambda t: pick([""] * 9 + ["late"]),
            "confidence": lambda t: pick("1234"),
            "time": lambda t: self.random.randrange(300, 2000),
            "block": lambda t: t["block"] + 1,
            "place": lambda t: t["place"],
            "number": lambda t: t["number"] + 1,
            "first row": lambda t: "" if t["number"] else "3.2",
            "item": lambda t: t["item"],
            "class": lambda t: "ab"[t["item"] < 2],
        }
        for kind in self.random.sample(sorted(decoys), 7):
            if kind not in without:
                self.columns[self.name()] = decoys[kind]

    def add_trap(self, trap):
        keys, pick, names = self.keys, self.random.choice, list(self.people)
        if trap == "key":
            self.columns[self.name()] = self.columns.pop("response")
            header = pick(["response", "answer", "correct"][: 3 if self.task == "choice" else 2])
            self.columns[header] = lambda t: keys[t["right"]]
        elif trap == "two answers":
            self.columns[self.name()] = self.columns["response"]
            self.columns["response"] = lambda t: pick(keys)
        elif trap.startswith("swapped"):
            for number, trials in enumerate(self.people.values()):
                for t in trials:
                    late = trap == "swapped blocks" and 2 * t["number"] >= len(trials)
                    t["swap"] = (number + late) % 2
            self.columns["response"] = lambda t: keys[t["pressed"] ^ t["swap"]]
            told = [
                lambda t: keys[t["right"] ^ t["swap"]],
                lambda t: self.marks[t["pressed"] == t["right"]],
            ]
            for each in (
                told if trap == "swapped blocks" else self.random.sample(told, pick([1, 2]))
            ):
                self.columns[self.name()] = each
        elif trap == "shared id":
            self.ids = {names[1]: names[0]}
        else:
            for name, trials in self.people.items():
                extra = [t | {"extra": True} for t in self.session()]
                if trap == "practice":
                    self.people[name] = extra[: self.size // 2 + 1] + trials
                else:
                    extra = [t | {"pressed": 0} for t in extra]
                    mixed = [t for pair in zip(extra, trials, strict=True) for t in pair]
                    self.people[name] = mixed if self.size == 6 else extra + trials
            marks = pick([self.marks, ("main", "pre"), ("", "x"), ("x", ""), (2, 1), None])
            self.columns[self.name()] = lambda t: (
                marks["extra" in t] if marks else ("" if "extra" in t else t["number"])
            )

    def shown(self, trial):
        word, foil = WORDS[trial["item"]], FOILS[trial["item"]]
        pair = (foil, word) if trial["right"] else (word, foil)
        if self.task == "verbs":
            return {"verb": f"V{trial['item']}", "structure": f"S{trial['right'] + 1}"}
        return {"left": pair[0], "right": pair[1]} if self.task == "choice" else {"string": pair[0]}

    def read(self, folder):
        rows = [
            {"subject": getattr(self, "ids", {}).get(name, name), **self.shown(trial)}
            | {column: cell(trial) for column, cell in self.columns.items()}
            for name, trials in self.people.items()
            for trial in trials
        ]
        with (folder / "t.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, self.random.sample(list(rows[0]), len(rows[0])))
            writer.writeheader()
            writer.writerows(rows)
        study = {"cells": set(CELLS)} if self.task == "verbs" else {"tests": TESTS}
        return read_judgments(
            JudgmentSettings(path=str(folder / "t.csv"), **self.settings), **study
        )

    def is_right(self, found):
        """Whether each person's count of yeses, or of targets, is the true one for each item."""
        true = {}
        for name, trials in self.people.items():
            for t in [t for t in trials if "extra" not in t]:
                is_choice = self.task == "choice"
                item = WORDS[t["item"]] if is_choice else "".join(self.shown(t).values())
                yes = t["pressed"] == (t["right"] if is_choice else 0)
                count, total = true.get((name, item), (0, 0))
                true[name, item] = count + yes, total + 1
        return true == {
            (a.participant, a.verb + a.structure + a.string): (a.yes, a.trials)
            for a in found.answers
        }


@pytest.mark.parametrize("task", TASKS)
def test_a_sound_file_is_read_rightly_whatever_else_it_holds(tmp_path, task):
    for seed in range(25):
        experiment = Experiment(task, seed)
        experiment.add_decoys()
        assert experiment.is_right(experiment.read(tmp_path)), seed


@pytest.mark.parametrize("task", TASKS)
def test_a_file_with_only_the_needed_columns_gets_no_warning(tmp_path, task):
    for seed in range(10):
        assert Experiment(task, seed).read(tmp_path).warnings == [], seed


@pytest.mark.parametrize("trap", TRAPS)
@pytest.mark.parametrize("task", TASKS)
def test_a_trap_stops_or_warns_and_names_a_setting(tmp_path, task, trap):
    for seed in range(6):
        experiment = Experiment(task, seed)
        experiment.add_decoys()
        experiment.add_trap(trap)
        try:
            found = experiment.read(tmp_path)
        except InputError as error:
            assert "judgments." in str(error), seed
        else:
            assert not experiment.is_right(found), "this is no trap"
            assert any("judgments." in warning for warning in found.warnings), seed
