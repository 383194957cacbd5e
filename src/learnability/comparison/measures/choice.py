"""A forced choice between a target and a foil. An answer is 1 if the target was chosen."""

from learnability.comparison.measures.logistic import Logistic


class Choice(Logistic):
    has_criterion = False
    outcome = "correct"
    task = "chose between a target and a foil"
    accuracy = "Accuracy is the share of choices of the target."
    method = (
        "A logistic link turned the evidence for the target into the chance of choosing it, with "
        "a lapse rate where that raised the likelihood reliably. The loss is in bits a trial: "
        "minus the base-2 logarithm of the chance given to the answer, so a coin scores 1."
    )
