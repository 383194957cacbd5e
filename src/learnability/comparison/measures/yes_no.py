"""Saying whether one string belongs to the language. An answer is 1 for yes."""

from learnability.comparison.measures.logistic import Logistic


class YesNo(Logistic):
    has_criterion = True
    outcome = "response"
    task = "said yes or no to each string"
    accuracy = "Accuracy is the mean of the hit rate and the rate of correct rejections."
    method = (
        "A logistic link turned the evidence for a string into the chance of a yes, with a lapse "
        "rate where that raised the likelihood reliably. The loss is in bits a trial: minus the "
        "base-2 logarithm of the chance given to the answer, so a coin scores 1."
    )
