from itertools import combinations

import pandas as pd
from matplotlib.text import Text

from learnability.people.verbs.rating_figures import MOST_NAMED, ratings


def test_the_names_of_verbs_at_one_point_do_not_overlap():
    verbs = pd.DataFrame({"verb": [f"verb {number}" for number in range(MOST_NAMED)]})
    figure = ratings(verbs.assign(model="hbm", estimate=0.5, rating=50, standard_error=1), "S1")
    figure.draw_without_rendering()
    boxes = [Text.get_window_extent(name) for name in figure.axes[0].texts]  # without their lines
    assert len(boxes) == MOST_NAMED
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
