"""`learnability analyse TABLE`: the ANOVA and pairwise tests for any table of scores."""

import argparse
from collections import Counter
from pathlib import Path
from statistics import median_low
from typing import TYPE_CHECKING

from learnability.inputs.text import Encoding, check_encoding, clean
from learnability.stats.design import StatedDesign
from learnability.stats.scores import Scores, read_scores

if TYPE_CHECKING:
    import pandas as pd


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="learnability analyse",
        description="Print the ANOVA and pairwise tests for a long or wide table of scores, with "
        "one or two factors. What you do not name is inferred, and the output says how.",
        epilog="'none' says that no column plays a role, as in --between none. --between column "
        "says that each score column is a group of its own.",
    )
    many = {"nargs": "+", "action": "extend", "default": [], "metavar": "COLUMN"}
    parser.add_argument("table", type=Path, metavar="TABLE", help="a text, Excel or SPSS file")
    parser.add_argument("--subject", metavar="COLUMN", help="who each score belongs to")
    for flag, summary in {
        "--score": "the scores: one column of a long table, or several of a wide one",
        "--within": "factors whose every level each subject has",
        "--between": "factors that divide the subjects into groups",
    }.items():
        parser.add_argument(flag, help=summary, **many)  # type: ignore[arg-type]
    parser.add_argument("--by", metavar="COLUMN", help="analyse each of its values apart")
    parser.add_argument(
        "--average", action="store_true", help="average a subject's rows in the same cell"
    )
    parser.add_argument(
        "--keep",
        type=_column_and_value,
        action="append",
        default=[],
        metavar="COLUMN=VALUE",
        help="read only such rows; repeat it for more values or columns",
    )
    parser.add_argument(
        "--encoding", type=_encoding, default="utf-8", help="such as windows-1252; by default UTF-8"
    )
    options = vars(parser.parse_args(argv))
    table, encoding, keep = map(options.pop, ("table", "encoding", "keep"))
    parts = read_scores(table, StatedDesign(**options), encoding, keep)
    for heading, scores in parts.items():
        if heading:
            print(f"== {heading} ==\n")
        print(_report(scores) if scores.rows else "There are no scores.\n")
    return 0


def _column_and_value(text: str) -> tuple[str, str]:
    column, sign, value = map(clean, text.partition("="))
    if not (column and sign):
        raise argparse.ArgumentTypeError(f"'{text}' should be such as phase=test")
    return column, value


def _encoding(name: str) -> Encoding:
    try:
        return Encoding(check_encoding(name), "--encoding")
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _report(scores: Scores) -> str:
    from learnability.stats.anova_designs import analyse  # pingouin is slow to import

    result = analyse(scores)
    design = [
        f"{name} ({'within' if name in scores.within else 'between'} subjects): {', '.join(levels)}"
        for name, levels in scores.levels.items()
    ]
    left_out = "; ".join(f"{name} ({reason})" for name, reason in result.left_out.items())
    lines = [
        f"Unit of analysis: {scores.subject} (n = {len(result.tested)})",
        f"Scores: {scores.score}{', averaged in each cell' if scores.averaged else ''}",
        *(_rows_in_each_mean(scores) if scores.averaged else []),
        *(f"Factor: {factor}" for factor in design),
        *([f"Columns not used: {', '.join(scores.unused)}"] if scores.unused else []),
        f"Left out: {left_out or 'nobody'}",
        "\nTable tested",
        result.tested.to_string(sparsify=False) if len(result.tested) else "(empty)",
        "\nANOVA",
        _text(result.anova.drop(columns="n"), ["effect", "method"]),
        "\nPairs (paired t within subjects, Welch's t between; low to high is the 95% interval)",
        _text(result.pairs, ["a", "b"]) if len(result.pairs) else "(none)",
    ]
    return "\n".join(lines) + "\n"


def _rows_in_each_mean(scores: Scores) -> list[str]:
    """How many rows were averaged, and who has so many that they may be two people."""
    sizes = [score.rows for score in scores.rows]
    span = f"{min(sizes):,} to {max(sizes):,}" if len(set(sizes)) > 1 else f"{sizes[0]:,}"
    lines = [f"Rows in each mean: {span}"]
    totals: Counter[str] = Counter()
    cells: dict[str, tuple[tuple[str, ...], ...]] = {}
    for score in scores.rows:
        totals[score.subject] += score.rows
        cells[score.subject] = (*cells.get(score.subject, ()), score.levels)
    groups: dict[tuple[tuple[str, ...], ...], list[int]] = {}
    for subject, own in cells.items():
        groups.setdefault(own, []).append(totals[subject])
    everyone = median_low(totals.values())
    usuals = {own: median_low(each) if len(each) > 1 else everyone for own, each in groups.items()}
    for subject, total in totals.items():
        if total >= 1.5 * (usual := usuals[cells[subject]]):
            lines.append(
                f"Warning: {subject} has {total:,} rows, where the others have {usual:,}. If two "
                "people share that name, tell them apart, or name another column as --subject."
            )
    return lines


def _text(table: "pd.DataFrame", labels: list[str]) -> str:
    """Without empty columns, and with the notes below."""
    short = {
        "wilks_lambda": "lambda",
        "partial_eta_squared": "partial_eta2",
        "p_greenhouse_geisser": "p_GG",
        "epsilon": "epsilon_GG",
        "f": "F",
    }
    shown = table.drop(columns="note").dropna(axis=1, how="all").rename(columns=short)
    notes = [
        f"{', '.join(row[labels])}: {row['note']}" for _, row in table.iterrows() if row["note"]
    ]
    return "\n".join([shown.to_string(index=False, na_rep="", float_format=_number), *notes])


def _number(value: float) -> str:
    return f"{value:.2e}" if 0 < abs(value) < 1e-4 else f"{value:.6f}".rstrip("0").rstrip(".")
