"""The R script that fits mixed-effects models to people_trials.csv, with lme4.

It holds none of the user's text, only the names of our columns.
"""

import pandas as pd

from learnability.comparison.measures import DURING_EXPOSURE, MEASURES

_READING = """\
# Mixed-effects models of {source} data. Run them with:  Rscript people_trials.R
# If lme4 says that a fit is singular, the data cannot tell its random effects apart: drop a slope.
library(lme4)

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script)) dirname(gsub("~+~", " ", script[1], fixed = TRUE)) else "."
trials <- read.csv(
  file.path(folder, "people_trials.csv"),
  colClasses = "character", na.strings = "", encoding = "UTF-8", check.names = FALSE
)
factors <- c("participant", "item", "condition", "test", "stream", "word")
for (name in intersect(names(trials), factors)) {{
  trials[[name]] <- factor(trials[[name]], levels = unique(trials[[name]]))
}}
trials${outcome} <- as.numeric(trials${outcome})
options(contrasts = c("contr.sum", "contr.poly"))
{preparation}

"""
_DESIGN = """\
# Factors have sum contrasts, so {key_term}.
# The random effects are the most that this design supports (Barr, Levy, Scheepers & Tily, 2013).
model <- {call}
print(summary(model))

"""
_LEARNERS = """\
# Each learner's prediction. Do the answers rise with its evidence, in standard scores?
# The p values are one-sided, from Wald's z, and are not corrected for the number of learners.
tests <- NULL
for (column in grep("_evidence$", names(trials), value = TRUE)) {{
  evidence <- as.numeric(trials[[column]])
  slope <- c(NA, NA)
  if (isTRUE(sd(evidence) > 1e-9 * max(abs(evidence)))) {{
    trials$evidence <- as.numeric(scale(evidence))
    fit <- {call}
    found <- coef(summary(fit))
    if ("evidence" %in% rownames(found)) slope <- found["evidence", 1:2]
  }}
  z <- slope[[1]] / slope[[2]]
  tests <- rbind(tests, data.frame(
    learner = sub("_evidence$", "", column), slope = slope[[1]], se = slope[[2]], z, p = pnorm(-z)
  ))
}}
cat("\\nEach learner's prediction (NA: it treats all trials alike)\\n")
print(tests, row.names = FALSE)
"""
_EXPOSURE = """\
trials$trial <- as.numeric(trials$trial)
trials$practice <- as.numeric(scale(log(trials$trial)))
for (name in grep("^(repeats_|after_error)", names(trials), value = TRUE)) {
  trials[[name]] <- as.numeric(trials[[name]])
}"""
MOST_WORDS = 30
"""More than these are a random effect, as where each person has their own."""
_GRAMMATICAL = 'trials$grammatical <- factor(trials$grammatical, levels = c("True", "False"))'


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
    return f"{MEASURES[question].outcome} ~ {' + '.join(terms)}"


def script(trials: pd.DataFrame, question: str, source: str) -> str:
    """For the answers to a test: a model of the design, and one for each learner."""
    outcome, is_binary = MEASURES[question].outcome, MEASURES[question].in_bits
    key_term = "grammatical1 is half the lead of grammatical strings"
    if question == "choice":
        key_term = "the intercept tests accuracy against chance"
    terms = [f"{outcome} ~ evidence"]
    people, items = (trials[unit].nunique() for unit in ("participant", "item"))
    if 1 < people < len(trials):
        has_slopes = 2 * people < len(trials)
        terms.append("(1 + evidence || participant)" if has_slopes else "(1 | participant)")
    if 1 < items < len(trials):
        terms.append("(1 | item)")
    return (
        _READING.format(source=source, outcome=outcome, preparation=_GRAMMATICAL)
        + _DESIGN.format(key_term=key_term, call=_call(formula(trials, question), is_binary))
        + _LEARNERS.format(call=_call(" + ".join(terms), is_binary, indent=4))
    )


def exposure_script(trials: pd.DataFrame, question: str, source: str) -> str:
    """For answers during exposure. `trials` are those of people_trials.csv."""
    measure = DURING_EXPOSURE[question]
    terms, people = [measure.regression], trials["participant"].nunique()
    if people > 1:
        terms.append("(1 + practice + evidence || participant)")
    if 1 < trials["stream"].nunique() < people:
        terms.append("(1 + evidence || stream)")
    model = " + ".join(terms)
    if trials["word"].nunique() < 2 or trials["word"].nunique() > MOST_WORDS:
        model = model.replace("word + ", "") + (
            " + (1 | word)" if trials["word"].nunique() > 1 else ""
        )
    return _READING.format(source=source, outcome=measure.outcome, preparation=_EXPOSURE) + (
        _LEARNERS.format(call=_call(model, measure.in_bits, indent=4))
    )


def _call(model: str, is_binary: bool, indent: int = 0) -> str:
    is_mixed = "|" in model
    mixed, plain = ("glmer", "glm") if is_binary else ("lmer", "lm")
    options = ", family = binomial" if is_binary else ""
    if is_mixed and is_binary:
        options += ', control = glmerControl(optimizer = "bobyqa")'
    lines = [f"{mixed if is_mixed else plain}(", f"  {model},", f"  data = trials{options}", ")"]
    return ("\n" + " " * indent).join(lines)
