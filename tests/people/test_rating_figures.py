from itertools import combinations

import pandas as pd

from learnability.people.rating_figures import MOST_NAMED, ratings


def test_the_names_of_verbs_at_one_point_do_not_overlap():
    verbs = pd.DataFrame({"verb": [f"verb {number}" for number in range(MOST_NAMED)]})
    figure = ratings(verbs.assign(model="hbm", estimate=0.5, rating=50, standard_error=1), "S1")
    for name in figure.axes[0].texts:
        name.arrow_patch = None  # or its line would count as part of it
    figure.draw_without_rendering()
    boxes = [name.get_window_extent() for name in figure.axes[0].texts]
    assert len(boxes) == MOST_NAMED
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
