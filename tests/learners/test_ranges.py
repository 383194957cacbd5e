"""What each built-in model declares for the battery, and codes as features."""

import itertools

import pytest

from learnability import InputError, Learner, run_study
from learnability.learners import catalogue, options

MODELS = {name: catalogue.load(name) for name in catalogue.built_in_names()}


@pytest.mark.parametrize("name", [name for name, kind in MODELS.items() if not kind.requires])
def test_every_corner_of_its_ranges_is_allowed(name):
    kind = MODELS[name]
    ends = [each["between"] if isinstance(each, dict) else each for each in kind.ranges.values()]
    assert kind.description and ends
    for values in itertools.product(*ends):
        kind(["a", "b"], 1, **options.typed(kind, dict(zip(kind.ranges, values, strict=True))))


def test_codes_may_be_any_numbers_but_for_the_srn(tmp_path):
    class FirstFeature(Learner):
        def __init__(self, vocabulary, seed, codes):
            self.codes = dict(zip(vocabulary, codes, strict=True))

        def learn(self, words):
            pass

        def familiarity(self, words):
            return self.codes[words[0]][0]

    (tmp_path / "words.csv").write_text("word,code\na,-1.5 2\nb,3e1 0\n")
    study = {
        "patterns": ["a b"],
        "lexicon": str(tmp_path / "words.csv"),
        "seeds": 1,
        "training": {"epochs": 1},
        "tests": {"t": {"pairs": [["a b", "b a"]]}},
        "progress": False,
    }
    found = run_study(**study, learners={"mine": {"model": FirstFeature}}).familiarity
    assert sorted(found["familiarity"]) == [-1.5, 30]
    with pytest.raises(InputError, match=r"from 0 to 1, but the code of 'a' is -1\.5 2"):
        run_study(**study)
