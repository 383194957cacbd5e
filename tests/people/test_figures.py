"""What the figures about people show."""

import pandas as pd
import pytest

from learnability.people import comparison_figures, figures, string_judgments
from learnability.verbs.figures import grammaticality_figure

NAMES = ["_draft", "$5 or $6", r"$\nonsense$", "plain"]


def legend(figure):
    figure.draw_without_rendering()
    return [text.get_text() for text in figure.legends[0].get_texts()]


def test_every_learner_is_in_the_legend_whatever_its_name():
    cell = {"test": "t", "condition": "c", "mean": 60, "low": 55, "high": 65}
    learners = pd.DataFrame({"learner": NAMES, "rule": "ratio", **cell})
    figure = comparison_figures.curves(pd.DataFrame([cell]), learners, "condition", "People")
    assert legend(figure) == [*NAMES, "People"]


def test_every_group_is_in_the_legend_whatever_its_name():
    cell = {"verb": "v", "structure": "s", "training": "both", "n": 2, "source": "collected"}
    means = pd.DataFrame({"condition": NAMES, "mean": 0.5, "low": 0.4, "high": 0.6, **cell})
    assert legend(figures.by_verb(means, "")) == [f"{name} (n = 2)" for name in NAMES]


@pytest.mark.parametrize("verbs", [2, 12])
def test_every_model_of_verbs_is_in_the_legend_whatever_its_name(verbs):
    cells = pd.MultiIndex.from_product(
        [["hbm", *NAMES], [f"v{n}" for n in range(verbs)], ["a", "b"]],
        names=["model", "verb", "structure"],
    ).to_frame(index=False)
    flags = dict.fromkeys(["attested", "presented", "grammatical"], True)
    verdicts = cells.assign(estimate=0.5, low=0.4, high=0.6, threshold=0.1, **flags)
    labels = legend(grammaticality_figure(verdicts))
    assert all(any(name in label for label in labels) for name in NAMES)


def test_someone_who_always_says_yes_is_drawn_at_chance():
    strings = pd.DataFrame({"string": list("abcd"), "grammatical": [True] * 3 + [False]})
    strings["condition"] = "c"
    answers = strings.assign(participant="p", yes=1, trials=1)
    items = strings.assign(test="t", seed=1, luce=0.5, two_choice=0.5)
    means = string_judgments.by_condition(answers, items).assign(source="collected")
    drawn = figures.by_condition(means, "condition").axes[0].containers[0]
    assert drawn.get_label() == "People: balanced accuracy"
    assert drawn.lines[0].get_ydata().tolist() == [50]
