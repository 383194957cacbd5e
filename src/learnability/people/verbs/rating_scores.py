"""Each verb model against people's ratings, beside two baselines. The unit is the verb."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from learnability.comparison import BASELINE, observations
from learnability.comparison.measures import MEASURES
from learnability.comparison.ranking import Comparison, compare
from learnability.learners.streams import Stream, stream
from learnability.notes import join_notes
from learnability.people.verbs.ratings import Ratings
from learnability.stats.resampling import RESAMPLES, central
from learnability.verbs.counts import Counts

SHARE = "(smoothed share)"
_RULE = "standardised"
_ERRORS = ["score", "low", "high", "ceiling", "beats_baseline"]
NO_NEGATIVE_EVIDENCE = (
    "the counts have no ungrammatical sentences, so logistic regression has no "
    "negative evidence to learn from."
)


def by_verb(ratings: Ratings, counts: Counts, verdicts: pd.DataFrame) -> pd.DataFrame:
    """A row for each model and rated verb. The smoothed share adds 1 to each of a verb's counts."""
    good = pd.DataFrame(counts.grammatical, counts.verbs, counts.structures)
    heard = good.sum(axis=1)
    share = (good[ratings.structure] + 1) / (heard + len(counts.structures))
    models = verdicts[verdicts["structure"] == ratings.structure][["model", "verb", "estimate"]]
    models = pd.concat(
        [models, pd.DataFrame({"model": SHARE, "verb": counts.verbs, "estimate": share.to_numpy()})]
    )
    people = pd.DataFrame(map(vars, ratings.verbs)).rename(columns={"mean": "rating"})
    table = models.merge(people.astype({"standard_error": float}))
    return table.assign(heard=table["verb"].map(heard))


def compared(table: pd.DataFrame) -> Comparison:
    """Each verb's mean rating is predicted by a line through the others."""
    people = table[table["model"] == SHARE].set_index("verb")
    means = observations.of_means(
        MEASURES["rating"], people["rating"] / 100, people["standard_error"] / 100, people.index
    )
    evidence = {
        (str(name), _RULE): own.set_index("verb")["estimate"][people.index]
        .to_numpy()[None]
        .round(12)
        for name, own in table.groupby("model", sort=False)
    }
    return compare(means, evidence)


def with_predictions(table: pd.DataFrame, found: Comparison) -> pd.DataFrame:
    verbs = pd.Index(table["verb"][table["model"] == SHARE])
    predicted = [
        100 * found.learners[str(name), _RULE].predicted[verbs.get_indexer(own["verb"])]
        for name, own in table.groupby("model", sort=False)
    ]
    return table.assign(predicted=np.concatenate(predicted))


def scores(table: pd.DataFrame, found: Comparison, caveats: dict[str, str]) -> pd.DataFrame:
    """`caveats` has each model's note. Every model's correlation has the same resamples."""
    models = {str(name): own for name, own in table.groupby("model", sort=False)}
    errors = found.ranking.set_index("learner")[_ERRORS].to_dict("index")
    people = models[SHARE]["rating"].to_numpy()
    random = np.random.Generator(stream(1, Stream.RESAMPLING))
    size = len(people)
    drawn = random.integers(size, size=(RESAMPLES, size))
    shuffled = random.permuted(np.tile(people, (RESAMPLES, 1)), axis=1)
    shares = models[SHARE]["estimate"].to_numpy()
    share_rho, share_rhos = spearman(shares, people), spearman(shares[drawn], people[drawn])

    rows = []
    for name, own in models.items():
        ours = own["estimate"].to_numpy()
        rho, rhos = spearman(ours, people), spearman(ours[drawn], people[drawn])
        as_high = (spearman(ours, shuffled) >= rho - 1e-12).sum()
        row = {"model": name, "verbs": size, "correlation": rho}
        row |= dict(zip(("correlation_low", "correlation_high"), central(rhos), strict=True))
        row["p_shuffled"] = np.nan if np.isnan(rho) else (as_high + 1) / (RESAMPLES + 1)
        if name != SHARE:
            row["lead"] = rho - share_rho
            row |= dict(zip(("lead_low", "lead_high"), central(rhos - share_rhos), strict=True))
        alike = "The correlation is undefined: the model, or people, treat all verbs alike."
        note = join_notes(alike if np.isnan(rho) else "", caveats.get(name, ""))
        rows.append(row | errors[name] | {"note": note})
    rows.append({"model": BASELINE, "verbs": size, **errors[BASELINE], "note": ""})
    if "logistic" not in models:
        row = {"model": "logistic", "verbs": size, "beats_baseline": False}
        rows.append(row | {"note": f"Not applicable: {NO_NEGATIVE_EVIDENCE}"})
    return pd.DataFrame(rows)


def spearman(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Along the last axis. Values that differ only by rounding tie."""
    a, b = (
        rankdata(each.round(12), axis=-1) - (each.shape[-1] + 1) / 2 for each in (first, second)
    )
    with np.errstate(invalid="ignore"):
        return (a * b).sum(axis=-1) / np.sqrt((a**2).sum(axis=-1) * (b**2).sum(axis=-1))
