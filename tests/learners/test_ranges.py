"""Candidates fill their ranges evenly, and stay the same when more are asked for."""

import numpy as np
import pytest
from pydantic import ValidationError

from learnability.learners.parser import Parser
from learnability.learners.ranges import checked, draw_candidates

RANGES = {
    "forgetting": {"between": [0.001, 0.1], "log": True},
    "gain": {"between": [0, 2]},
    "most_units": {"between": [1, 4]},
    "threshold": [0.5, 1],
}


def test_each_part_of_each_range_gets_its_share():
    drawn = draw_candidates(checked(Parser, RANGES), 256)
    values = {name: np.array([each[name] for each in drawn]) for name in RANGES}
    assert (values["forgetting"].min(), values["forgetting"].max()) == (0.001, 0.1)
    assert abs((values["forgetting"] < 0.01).sum() - 128) <= 1
    assert abs(((values["gain"] < 1) & (values["threshold"] == 1)).sum() - 64) <= 1
    assert values["most_units"].dtype.kind == "i"
    assert np.abs(np.bincount(values["most_units"])[1:] - 64).max() <= 1


def test_more_candidates_add_to_the_list():
    ranges = checked(Parser, RANGES)
    assert draw_candidates(ranges, 100)[:37] == draw_candidates(ranges, 37)


def test_no_candidate_stands_twice_and_lists_are_crossed():
    assert len(draw_candidates(checked(Parser, {"most_units": {"between": [2, 4]}}), 64)) == 3
    assert len(draw_candidates({"a": [1, 2, 3], "b": ["x", "y"]}, 2)) == 6


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"between": [2, 1]}, "a higher one"),
        ({"between": [0, 1], "log": True}, "above 0"),
        ({"between": [1, 2.5]}, "whole number"),
        (3, "a list of values"),
    ],
)
def test_an_impossible_range_is_refused(values, cause):
    with pytest.raises(ValidationError, match=cause):
        checked(Parser, {"most_units": values})
