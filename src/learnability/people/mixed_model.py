"""The R script that fits a mixed-effects model to people_trials.csv, with lme4."""

import pandas as pd

_SCRIPT = """\
# A mixed-effects model of {source} data. Run it with:  Rscript people_trials.R
#
# Factors have sum contrasts, so {key_term}.
# The random effects are the most that this design supports (Barr, Levy, Scheepers & Tily, 2013).
# If lme4 says that the fit is singular, the data cannot tell them all apart: drop a slope.
library(lme4)

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script)) dirname(gsub("~+~", " ", script[1], fixed = TRUE)) else "."
trials <- read.csv(
  file.path(folder, "people_trials.csv"),
  colClasses = "character", na.strings = "", encoding = "UTF-8"
)
for (name in c("participant", "item", "condition", "test", "grammatical")) {{
  trials[[name]] <- factor(trials[[name]], levels = unique(trials[[name]]))
}}
trials$grammatical <- factor(trials$grammatical, levels = c("True", "False"))
trials${outcome} <- as.numeric(trials${outcome})
options(contrasts = c("contr.sum", "contr.poly"))

model <- {function}(
  {formula},
  data = trials{options}
)
print(summary(model))
"""
_OUTCOMES = {"yes_no": "response", "choice": "correct", "rating": "rating"}


def formula(trials: pd.DataFrame, question: str) -> str:
    """A factor gets a slope where each participant, or item, has it vary, with repeats to spare."""
    factors = [name for name in ("grammatical", "condition", "test") if trials[name].nunique() > 1]
    crossed = list(factors)  # an interaction needs trials in all its cells
    while crossed and len(trials[crossed].drop_duplicates()) < trials[crossed].nunique().prod():
        crossed.pop()
    terms = [" * ".join(crossed) or "1", *factors[len(crossed) :]]
    for unit in ("participant", "item"):
        groups = trials.groupby(unit)
        if not 1 < len(groups) < len(trials):
            continue
        slopes = [name for name in factors if (groups[name].nunique() > 1).mean() > 0.5]
        while slopes and len(groups) * (1 + (trials[slopes].nunique() - 1).sum()) >= len(trials):
            slopes.pop()
        terms.append(f"({' + '.join(['1', *slopes])} | {unit})")
    return f"{_OUTCOMES[question]} ~ {' + '.join(terms)}"


def script(trials: pd.DataFrame, question: str, source: str) -> str:
    """It holds none of the user's text, only the names of our columns."""
    model = formula(trials, question)
    is_mixed, is_binary = "|" in model, question != "rating"
    mixed, plain = ("glmer", "glm") if is_binary else ("lmer", "lm")
    options = ", family = binomial" if is_binary else ""
    options += ', control = glmerControl(optimizer = "bobyqa")' if is_mixed and is_binary else ""
    return _SCRIPT.format(
        source=source,
        key_term="the intercept tests accuracy against chance"
        if question == "choice"
        else "grammatical1 is half the lead of grammatical strings",
        outcome=_OUTCOMES[question],
        function=mixed if is_mixed else plain,
        formula=model,
        options=options,
    )
