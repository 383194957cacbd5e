"""Small studies of sequences for people, and their sites."""

import json
from contextlib import chdir

import numpy as np
import soundfile
from participants import build
from PIL import Image
from projects import require, write_project

from learnability import Learner, run_study
from learnability.experiment.sequence_site import fill_site
from learnability.inputs.config import merged
from learnability.project.plan import make_plan

WORDS = ["tu pi ro", "go la bu", "bi da ku", "pa do ti"]
SYLLABLES = " ".join(WORDS).split()
STUDY = {
    "kind": "sequences",
    "seeds": 4,
    "patterns": WORDS,
    "training": {"epochs": 1, "strings_per_epoch": 40, "order": "no_repeats"},
    "learners": {"bigram": {"model": "ngram"}, "unigram": {"model": "ngram", "order": 1}},
    "controls": False,
    "tests": {"words": {"foils": "shifted"}},
    "experiment": {"epochs": 1, "trials": 8, "gap_ms": 0},
    "power": {"simulations": 4000, "group_sizes": [12], "effects": [0.1], "consistency": 0},
}
RATE = 22_050


def changed(changes):
    """The study with these changes. None takes a key out."""
    return {key: value for key, value in merged(STUDY, changes).items() if value is not None}


def planned(folder, **changes):
    with chdir(write_project(folder, {"s": changed(changes)})):
        return make_plan().studies["s"]


def built(folder, **changes):
    require("npm", "espeak-ng")
    study = planned(folder, **changes)
    with chdir(folder):
        return build(fill_site, "s", study.design, study.taught, folder=folder)


def study_of(site):
    return json.loads((site / "study.js").read_text()[14:-2])


def analysed(path, judgments=None, **changes):
    judgments = {"path": path, **(judgments or {})}
    return run_study(progress=False, **changed(changes), judgments=judgments)


def stream_of(seed, **changes):
    """The stretches that a learner of this seed hears."""
    heard = {}

    class Spy(Learner):
        def __init__(self, vocabulary, seed):
            self.heard = heard[seed] = []
            self.size = len(vocabulary)

        def learn(self, words):
            self.heard.append(" ".join(words))

        def trace(self, words):
            self.learn(words)
            return np.full((len(words), self.size), 1 / self.size)

        def familiarity(self, words):
            return 0

    run_study(progress=False, **changed(changes) | {"learners": {"spy": {"model": Spy}}})
    return heard[seed]


def own_sound(word):
    """In stereo, with a length and level of its own, and silence at its start."""
    number = SYLLABLES.index(word)
    samples = np.random.default_rng(number).integers(-500, 500, (1000 + 100 * number, 2))
    samples[:200] = 0
    return (samples * (1 + number)).astype(np.int16)


def own_stimuli(folder, suffix, keys=""):
    """A table, and a file for each syllable. A file's name does not say which word it is."""
    (folder / "files").mkdir(parents=True)
    rows = ["word,file,key"]
    for number, word in enumerate(SYLLABLES):
        path = folder / f"files/item {number}{suffix}"
        if suffix == ".png":
            Image.new("RGB", (900, 600), (20 * number, 90, 200)).save(path)
        else:
            soundfile.write(path, own_sound(word), RATE)
        rows.append(f"{word},files/{path.name},{keys[number : number + 1]}")
    (folder / "stimuli.csv").write_text("\n".join(rows))
    return str(folder / "stimuli.csv")
