"""The title and caption of each figure and table about people, by its file's stem."""

FIGURES = {
    "people_judgments": (
        "Grammaticality judgments",
        "The proportion of 'grammatical' answers for each verb, structure and group, as in Hsu "
        "and Griffiths' Figure 3.",
    ),
    "people_productions": (
        "Typed sentences",
        "The proportion of each verb's scorable sentences in each structure, as in Hsu and "
        "Griffiths' Figure 4.",
    ),
    "people_models": (
        "Models against participants",
        "How often each group's answers match each model's verdicts.",
    ),
    "people_best": (
        "The best learner's predictions, beside the answers",
        "Each prediction comes from a link that was fitted to other participants.",
    ),
    "people_curves": (
        "Learning curves",
        "Each learner's line is its held-out prediction. Any cost of surprise is how much slower "
        "people were on the words that surprised the best learner more than its mean for that "
        "person and stretch. A curve ends where half of the participants had stopped.",
    ),
    "people_phases": (
        "Participants' accuracy after each phase",
        "Test sets with the same strings make one curve.",
    ),
    "people_learners": (
        "Participants and learners by condition",
        "Each learner's line is its prediction of participants that its rule was not fitted to.",
    ),
    "people_ranking": (
        "Which learner predicts the answers best?",
        "The loss of each learner's held-out predictions. Less is better. To compare two "
        "learners, go by the table of differences, and not by whether their intervals overlap.",
    ),
    "people_conditions": (
        "Networks and participants by condition",
        "Both are scored on the strings that participants judged. Balanced accuracy is the mean of "
        "the hit rate and the rate of correct rejections. The networks' scores are a linking "
        "assumption, not the participants' task.",
    ),
    "people_items": (
        "Networks and participants by string",
        "Each point is a string.",
    ),
    "power": (
        "Power",
        "The chance of detecting a difference, in simulated experiments.",
    ),
}

TABLES = {
    "people_participants": (
        "Participants",
        "Everyone in the files, and why anyone was left out.",
    ),
    "people_exclusions": (
        "Trials that were left out",
        "Each counts under its first reason. The learners heard them all.",
    ),
    "people_accuracy": (
        "Accuracy against chance",
        "In percent, with 95% intervals. The Methods define both.",
    ),
    "people_curves": (
        "Learning curves",
        "Means over participants, of whom there are n, in each stretch of trials. Only analysed "
        "trials count, and times are geometric means.",
    ),
    "people_phases": (
        "Accuracy after each phase",
        "Means over participants, with 95% intervals.",
    ),
    "people_change": (
        "The change between phases",
        "Accuracy after phase a, minus that after phase b. The t test is paired if anyone was "
        "tested twice, and then leaves out anyone who missed a phase. Otherwise it is Welch's.",
    ),
    "people_ranking": (
        "The learners' ranking",
        "Learners are ranked by the likelihood of held-out answers. The score is the root mean "
        "square error, in percent. The Methods define bits, the baseline and the ceiling.",
    ),
    "people_differences": (
        "Each two learners",
        "The error and the bits of a minus those of b, with 95% intervals that are not corrected "
        "for the number of pairs. The rules disagree where they put the two in opposite orders.",
    ),
    "people_fits": (
        "The fitted links",
        "The temperature is 1 / slope. A fit to everyone describes the data, and is not used for "
        "any prediction.",
    ),
    "people_predictions": (
        "Predicted accuracy",
        "Each learner's held-out prediction, beside the participants' accuracy.",
    ),
    "people_best": (
        "The best learner, item by item",
        "The mean answer and its mean held-out prediction, in percent.",
    ),
    "people_answers": (
        "The answers that were analysed",
        "Each participant's 'grammatical' answers to each sentence, or choices of it as a target, "
        "out of their trials. A rating counts as its share of the scale.",
    ),
    "people_judgments": (
        "Judgments by group",
        "Each participant counts once, as their share of 'grammatical' answers. The columns yes "
        "and no are the tables that the chi-squares test.",
    ),
    "people_models": (
        "Models and participants by sentence",
        "Each group's mean acceptance, beside each model's estimate and verdict.",
    ),
    "people_agreement": (
        "Agreement with the models",
        "The mean share of a participant's answers that match the model's verdict.",
    ),
    "people_productions": (
        "Typed sentences by group",
        "Means over participants. The counts of typed and unscorable sentences are for the verb.",
    ),
    "people_unscorable": (
        "Sentences that could not be scored",
        "As typed, with the reason.",
    ),
    "people_sentences": (
        "Every typed sentence",
        "With its word order, its structure and the slips that were forgiven.",
    ),
    "people_replies": (
        "Closing questions",
        "Each participant's replies.",
    ),
    "people_scores": (
        "Each participant's scores",
        "Over all strings, in percent. For yes or no, chance is 50 only in balanced accuracy, the "
        "mean of the hit rate and the rate of correct rejections. The ANOVA names its column.",
    ),
    "people_anova": (
        "ANOVA on participants' accuracy",
        "For the effect of condition.",
    ),
    "people_pairwise": (
        "Pairs of conditions",
        "T tests on participants' accuracy, with 95% intervals: Welch's between participants, and "
        "paired within.",
    ),
    "people_conditions": (
        "Networks and participants by condition",
        "Means with 95% intervals. Networks and participants are never pooled. Chance is 50 in "
        "balanced accuracy, but not in plain accuracy if most strings are of one kind.",
    ),
    "people_items": (
        "Networks and participants by string",
        "The proportion of 'grammatical' answers, and the networks' mean scores.",
    ),
    "people_correlations": (
        "Networks against participants, over strings",
        "Spearman's correlation between acceptance and the Luce ratio.",
    ),
    "power": (
        "Power",
        "The share of simulated experiments in which each test detects a difference.",
    ),
}
