"""Criteria for claims that only a paper's own printed numbers can check."""

from scipy import special

from learnability.claims import kinds as claims
from learnability.claims.verdict import CONSISTENT, MISPRINT, Evidence, Finding


def wilks_f(claim: claims.WilksF, evidence: Evidence) -> Finding:
    df1, df2 = claim.df
    value = float(claim.wilks_lambda)

    def f(wilks_lambda: float) -> float:
        return (1 - wilks_lambda) / wilks_lambda * df2 / df1

    reason = f"F = (1 − {value:g}) / {value:g} × {df2} / {df1} = {f(value):.1f}."
    verdict = _verdict(claim.f, *map(f, _unrounded(claim.wilks_lambda)))
    if verdict == MISPRINT and _verdict(claim.f, 1 - value) == CONSISTENT:
        reason += f" The printed {claim.f} is 1 − Λ, the partial eta squared."
    return Finding(f"F = {f(value):.1f}", verdict, reason)


def chi_square(claim: claims.ChiSquare, evidence: Evidence) -> Finding:
    verb, structure = claim.cell
    rows = evidence.rows("chi_square", verb=verb, structure=structure, source="reconstructed")
    chi2 = rows["chi2"].iloc[0]
    return Finding(
        f"χ² = {chi2:.3f}",
        _verdict(claim.chi2, chi2),
        "From counts reconstructed from the printed percentages. No data were re-analysed.",
    )


def chi_square_p(claim: claims.ChiSquareP, evidence: Evidence) -> Finding:
    p = special.chdtrc(claim.df, float(claim.chi2))
    return Finding(
        f"p = {p:.4f}",
        _verdict(claim.p, *(special.chdtrc(claim.df, x) for x in _unrounded(claim.chi2))),
        f"The upper tail of χ²({claim.df}) beyond {claim.chi2} is {p:.4f}.",
    )


def total(claim: claims.Total, evidence: Evidence) -> Finding:
    found = sum(claim.terms)
    return Finding(
        str(found),
        CONSISTENT if found == claim.total else MISPRINT,
        f"{' + '.join(map(str, claim.terms))} = {found}, against {claim.total}.",
    )


def _unrounded(printed: str) -> tuple[float, float]:
    """The range of numbers that round to a printed one: "4.16" gives 4.155 to 4.165."""
    half = 0.5 * 10.0 ** -len(printed.partition(".")[2])
    return float(printed) - half, float(printed) + half


def _verdict(printed: str, *computed: float) -> str:
    low, high = _unrounded(printed)
    return CONSISTENT if low <= max(computed) and min(computed) <= high else MISPRINT
