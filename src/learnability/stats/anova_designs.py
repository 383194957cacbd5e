"""ANOVA and pairs for one or two factors, each within or between subjects."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
import pingouin as pg
from scipy import stats

from learnability.notes import join_notes
from learnability.stats import anova
from learnability.stats.anova import Array, Record
from learnability.stats.scores import Score, Scores


@dataclass(frozen=True)
class Analysis:
    tested: pd.DataFrame
    """A row for each subject, indexed by their name and groups; a column for each score."""
    left_out: dict[str, str]
    """The reason for each subject who is not in `tested`."""
    anova: pd.DataFrame
    pairs: pd.DataFrame


def analyse(scores: Scores, units: str = "subjects") -> Analysis:
    """The ANOVA and pairwise tests of any design. Subjects who lack a score are left out."""
    names = list(scores.levels)
    long = pd.DataFrame(
        [(row.subject, *row.levels, row.value) for row in scores.rows],
        columns=["subject", *(f"f{index}" for index in range(len(names))), "y"],
    )
    # The factors go under names of ours, since pingouin puts names into formulas.
    factors = dict(zip(long.columns[1:-1], names, strict=True))
    within = [key for key, name in factors.items() if name in scores.within]
    between = [key for key in factors if key not in within]
    for key, name in factors.items():
        long[key] = pd.Categorical(long[key], scores.levels[name])
    long["subject"] = pd.Categorical(long["subject"], scores.subjects)
    wide = long.set_index(["subject", *between, *within]).sort_index()
    wide = wide["y"].unstack(within).sort_index(axis=1) if within else wide
    if len(within) == 2:
        wide = wide.reindex(columns=pd.MultiIndex.from_product(wide.columns.levels))
    left_out = dict.fromkeys(scores.subjects, "no score")
    left_out |= {name: f"no {factor}" for name, factor in scores.ungrouped.items()}
    for name, absent in zip(wide.index.get_level_values(0), wide.isna().to_numpy(), strict=True):
        cells = [" ".join(np.atleast_1d(cell)) for cell in wide.columns[absent]]
        left_out[name] = f"no score for {', '.join(cells)}" if cells else ""
    left_out = {name: reason for name, reason in left_out.items() if reason}
    wide, long = wide.dropna(), long[~long["subject"].isin(left_out)]

    if len(within) == 1 and not between:
        effects = [{"effect": names[0], **row} for row in anova.within_anova(wide, units)]
    else:
        labels = [factors[key] for key in [*between, *within]]
        labels += [" × ".join(labels)] if len(labels) == 2 else []
        found = _factorial(long, wide, within, between, units)
        effects = [
            {"effect": label, "method": "univariate", "n": len(wide), **row}
            for label, row in zip(labels, found, strict=True)
        ]
        if within and between and "f" in effects[1]:
            effects[2:2] = _type_three(wide, effects[1])
    pairs = [
        {"factor": name, **pair}
        for key, name in factors.items()
        for pair in _pairs(long, key, key in within, units)
    ]
    return Analysis(
        wide.rename(columns={} if within else {"y": scores.score}).rename_axis(
            index=[scores.subject, *map(factors.get, between)],
            columns=list(map(factors.get, within)) or None,
        ),
        left_out,
        pd.DataFrame(effects, columns=["effect", *anova.ANOVA_COLUMNS]),
        pd.DataFrame(pairs, columns=["factor", *anova.PAIR_COLUMNS]),
    )


def over_participants(table: pd.DataFrame, score: str, factor: str, levels: list[str]) -> Analysis:
    """`analyse` for one factor, which is within participants if anyone has several rows."""
    known = table.dropna(subset=score)[["participant", factor, score]]
    rows = [Score(name, (level,), value) for name, level, value in known.itertuples(index=False)]
    within = [factor] if table["participant"].duplicated().any() else []
    people = list(table["participant"].unique())
    scores = Scores("participant", score, {factor: levels}, within, people, rows)
    return analyse(scores, "participants")


def _factorial(
    long: pd.DataFrame, wide: pd.DataFrame, within: list[str], between: list[str], units: str
) -> list[Record]:
    """The effects between subjects, then those within, then the interaction."""
    keys = [*between, *within]
    count = 1 if len(keys) == 1 else 3
    sizes = long.groupby(between, observed=False)["subject"].nunique() if between else None
    needed = (1 if sizes is None else len(sizes)) + (2 if within else 1)
    if min(len(long[key].cat.categories) for key in keys) < 2:
        return [{"note": "Undefined: there are fewer than two conditions to compare."}] * count
    if sizes is not None and not sizes.all():
        empty = " ".join(np.atleast_1d(sizes.idxmin()))
        return [{"note": f"Undefined: the group '{empty}' is empty."}] * count
    if len(wide) < needed:
        why = f"Undefined: it needs at least {needed} {units}, and has {len(wide)}."
        return [{"note": why}] * count

    means = wide.groupby(between, observed=True).transform("mean") if between else wide.mean()
    errors = _errors((wide - means).to_numpy(), [len(long[key].cat.categories) for key in within])
    errors += errors[-1:] * (count - len(errors))  # the remaining effects share the last one
    reasons = [anova.no_error_variance(error, wide.to_numpy(), units) for error in errors]
    if all(reasons):
        return [{"note": why} for why in reasons]
    # Levels go as numbers, since pingouin makes column names of them.
    data = long.assign(**{key: long[key].cat.codes for key in ["subject", *keys]})
    data = data.sort_values(["subject", *keys])
    data["y"] = anova.standardised(data["y"].to_numpy())
    with anova.quiet():
        if not within:
            table = pg.anova(data, "y", between, ss_type=3, detailed=True, effsize="np2")
            table = table.assign(ddof1=table["DF"], ddof2=table["DF"].iloc[-1])
            table = table[table["Source"] != "Intercept"]
        elif between:
            table = pg.mixed_anova(data, "y", within[0], "subject", between[0], correction=True)
        else:
            table = pg.rm_anova(data, "y", within, "subject", effsize="np2")
    unequal = ""
    if sizes is not None and sizes.nunique() > 1 and count > 1:
        unequal = f"Groups are unequal: type {'II' if within else 'III'} sums of squares."
    records = []
    for index, (error, why) in enumerate(zip(errors, reasons, strict=True)):
        record = {"note": why} if why else anova.from_pingouin(table.iloc[index], error)
        records.append(record | {"note": join_notes(record["note"], unequal)})
    return records


def _type_three(wide: pd.DataFrame, type_two: Record) -> list[Record]:
    """The effect within subjects with each group weighted equally, if that changes it."""
    centred = wide.sub(wide.mean(axis=1), axis=0)
    groups = centred.groupby(level=1, observed=True)
    sizes = groups.size()
    effect = (groups.mean().mean() ** 2).sum() * len(sizes) ** 2 / (1 / sizes).sum()
    error = ((centred - groups.transform("mean")) ** 2).to_numpy().sum()
    df1, df2, epsilon = type_two["df1"], type_two["df2"], type_two["epsilon"]
    f = (effect / df1) / (error / df2)
    if sizes.nunique() == 1 or np.isclose(f, type_two["f"], rtol=1e-9):
        return []
    changed = {
        "method": "univariate, type III",
        "f": f,
        "p": stats.f.sf(f, df1, df2),
        "partial_eta_squared": effect / (effect + error),
        "p_greenhouse_geisser": stats.f.sf(f, epsilon * df1, epsilon * df2),
        "note": "Each group has the same weight, as by default in SPSS, JASP and afex.",
    }
    return [type_two | changed]


def _errors(residuals: Array, levels: list[int]) -> list[Array]:
    """What each effect is tested against: a row for each subject, a column for each contrast."""
    if not levels:
        return [residuals]
    if len(levels) == 1:
        return [residuals.mean(axis=1, keepdims=True), np.diff(residuals)]
    cube = residuals.reshape(-1, *levels)
    both = np.diff(np.diff(cube, axis=1), axis=2).reshape(len(cube), -1)
    return [np.diff(cube.mean(axis=2)), np.diff(cube.mean(axis=1)), both]


def _pairs(long: pd.DataFrame, key: str, paired: bool, units: str) -> list[Record]:
    """Pairwise tests between the levels of one factor, averaged over any other."""
    means = long.groupby(["subject", key], observed=True)["y"].mean().reset_index()
    levels = {
        level: means["y"][means[key] == level].to_numpy() for level in long[key].cat.categories
    }
    return anova.bonferroni(
        [
            {"a": a, "b": b, **anova.t_test(levels[a], levels[b], paired, units)}
            for a, b in combinations(levels, 2)
        ]
    )
