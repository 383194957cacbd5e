"""The replicas' scores and means, and how their variance divides."""

import json

import numpy as np
import pandas as pd
from scipy import special

from learnability.claims.replicas.materials import SEED_BLOCK
from learnability.claims.replicas.plan import Replicas
from learnability.engine.files import Files
from learnability.sequences.published import PublishedMean
from learnability.sequences.scores import shown_score
from learnability.stats.intervals import share_columns

CELL = ["learner", "test", "condition"]
ALL_READINGS = "all"
LEAST_SD = 1.0
"""Percentage points. Materials that move a mean by less are not worth a warning."""


def read_scores(files: Files, replicas: list[Replicas]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each run and test set; and what was drawn, for each of a replica's means."""
    parts, drawn = [], []
    for cohort in replicas:
        results = [files.result(simulation) for simulation in cohort.simulations]
        runs = cohort.recipe.settings["runs"]
        values, tests = np.array([each["percentages"] for each in results]), results[0]["tests"]
        replica, run, seed, test = np.indices(values.shape[:-1]).reshape(4, -1)
        labels = {
            "reading": str(cohort.reading),
            "replica": replica + 1,
            **{name: np.array([r[name] for r in runs])[run] for name in ("learner", "condition")},
            "seed": (replica + 1) * SEED_BLOCK + seed + 1,
            "test": tests[test],
        }
        scores = dict(
            zip(results[0]["scores"].tolist(), values.reshape(len(run), -1).T, strict=True)
        )
        table = pd.DataFrame(labels | {"percent": np.nan, "score": ""} | scores)
        for (_, name), rows in table.groupby(["learner", "test"]):
            score = shown_score(rows.assign(score=cohort.scores[name]))
            table.loc[rows.index, ["percent", "score"]] = rows.assign(
                percent=rows[score], score=score
            )
        order = table["test"].map(list(cohort.scores).index)
        parts.append(table.iloc[np.lexsort((order, seed, run, replica))])
        drawn += [
            {"reading": str(cohort.reading), "replica": number, "learner": each["learner"]}
            | {"condition": each["condition"], "test": name, "order_seed": number * SEED_BLOCK}
            | {f"drawn_{slot}": words for slot, words in chosen["slots"].items()}
            | {"test_words": chosen["tests"].get(name, "")}
            for number, result in enumerate(results, start=1)
            for each, chosen in zip(runs, json.loads(str(result["drawn"])), strict=True)
            for name in cohort.scores
        ]
    return pd.concat(parts, ignore_index=True), pd.DataFrame(drawn)


def means(scores: pd.DataFrame) -> pd.DataFrame:
    groups = scores.groupby(["reading", "replica", *CELL, "score"], sort=False)
    percent = {"mean": ("percent", "mean"), "sd": ("percent", "std"), "n": ("percent", "count")}
    return groups.agg(**percent, trained=("trained", "mean")).reset_index()


def variance(table: pd.DataFrame) -> pd.DataFrame:
    """The variance of one learner's score, divided by the method of moments.

    - Seeds: the variance within a replica, averaged over the replicas.
    - Materials: the variance of the replicas' means, less their squared standard error.
    - Reading: the variance of the readings' means, less their squared standard error.

    With one seed, the first two cannot be told apart.
    """
    rows = []
    for cell, block in table[table["n"] > 0].groupby(CELL, sort=False):
        labels, own = dict(zip(CELL, cell, strict=True)), []
        for reading, each in block.groupby("reading", sort=False):
            count, n = len(each), each["n"].mean()
            seeds, between = (each["sd"] ** 2).mean(), each["mean"].var()
            with np.errstate(invalid="ignore", divide="ignore"):
                p = special.fdtrc(count - 1, count * (n - 1), np.divide(n * between, seeds))
            materials = np.maximum(between - seeds / n, 0)
            own.append(
                {"reading": reading, **labels, "replicas": count, "mean": each["mean"].mean()}
                | {"by_reading": np.nan, "by_materials": materials, "by_seeds": seeds}
                | {"standard_error": np.sqrt(seeds / n), "error": between / count}
                | {"hangs_on_materials": bool(p < 0.05 and materials > max(seeds / n, LEAST_SD**2))}
            )
        rows += own
        if len(own) > 1:
            readings = pd.DataFrame(own)
            pooled = (
                readings[["mean", "by_materials", "by_seeds", "standard_error"]].mean().to_dict()
            )
            rows.append(
                {
                    "reading": ALL_READINGS,
                    **labels,
                    "replicas": readings["replicas"].sum(),
                    **pooled,
                }
                | {"by_reading": max(readings["mean"].var() - readings["error"].mean(), 0)}
                | {"hangs_on_materials": bool(readings["hangs_on_materials"].any())}
            )
    sources = ["reading", "materials", "seeds"]
    columns = ["reading", *CELL, "replicas", "mean", "standard_error", "hangs_on_materials"]
    found = pd.DataFrame(rows, columns=columns + [f"by_{source}" for source in sources])
    parts = found[[f"by_{source}" for source in sources]].set_axis(sources, axis=1).astype(float)
    shares = 100 * parts.div(parts.sum(axis=1), axis=0)
    return found[columns].join([np.sqrt(parts).add_prefix("sd_"), shares.add_prefix("percent_")])


def materials_warning(divided: pd.DataFrame, factor: str) -> str:
    """About the study itself, which is reading 1."""
    own = divided[(divided["reading"] == "1") & divided["hangs_on_materials"]]
    if own.empty:
        return ""
    worst = own.loc[own["sd_materials"].idxmax()]
    return (
        "The result hangs on the materials (the fillers, the test words and the order). For "
        f"'{worst['learner']}' on the test set '{worst['test']}' ({factor} {worst['condition']}), "
        f"they move the mean with an SD of {worst['sd_materials']:.1f} points, against a standard "
        f"error of {worst['standard_error']:.1f} from the seeds. Intervals over seeds omit that."
    )


def on_own_score(table: pd.DataFrame, scores: dict[str, str]) -> pd.Series:
    """Whether each row is by its test set's own score, as published means and claims are."""
    return table["score"] == table["test"].map(scores)


def beside_published(table: pd.DataFrame, published: list[PublishedMean]) -> pd.DataFrame:
    """Where each published mean of a learner falls among that learner's replicas' means."""
    rows = []
    for reading, block in table[table["n"] > 0].groupby("reading", sort=False):
        for row in published:
            ours = block[(block[CELL] == [row.learner, row.test, row.condition]).all(axis=1)]
            if len(ours):
                below = share_columns(int((ours["mean"] < row.mean).sum()), len(ours))
                quantiles = ours["mean"].quantile([0.025, 0.5, 0.975])
                labels = reading, row.test, row.condition, row.source, row.mean, len(ours)
                rows.append(
                    (*labels, *quantiles, ours["trained"].mean(), *below.values(), row.learner)
                )
    columns = ["reading", "test", "condition", "published_by", "published", "replicas"]
    columns += ["replicas_low", "replicas_median", "replicas_high", "trained"]
    return pd.DataFrame(rows, columns=[*columns, "percent_below", "low", "high", "learner"])
