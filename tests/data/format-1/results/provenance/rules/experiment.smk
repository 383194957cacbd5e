from learnability.errors import InputError
from learnability.study.corpus import MAX_SENTENCES
from learnability.study.experiment import check_coverage, count_trials


rule write_corpus:
    """Put the training sentences in order, by the paper's rules."""
    input:
        flow.watch("write_corpus"),
    output:
        "results/{study}/corpus.csv",
    log:
        "logs/{study}/write_corpus.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("write_corpus")


def presentable(wildcards):
    """No files. It stops the run, before any job, at a table that the scenes cannot cover."""
    study = flow.study(wildcards)
    try:
        check_coverage(study.counts, study.materials)
    except InputError as error:
        refuse(f"{study.settings.counts}: {error}")
    return []


# The folder itself is no output, so a rebuild leaves alone whatever else is put in it.
rule build_experiment:
    """Build the experiment for people, as a site that runs offline."""
    input:
        presentable,
        flow.watch("build_experiment"),
    output:
        "results/{study}/experiment/index.html",
        "results/{study}/experiment/assignment.csv",
        "results/{study}/experiment/study.js",
        directory("results/{study}/experiment/audio"),
        directory("results/{study}/experiment/code"),
        directory("results/{study}/experiment/jspsych"),
        directory("results/{study}/experiment/pictures"),
    log:
        "logs/{study}/build_experiment.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("build_experiment")


def corpus_outputs(study):
    small = count_trials(study.counts) <= MAX_SENTENCES
    return [f"results/{study.folder}/corpus.csv"] if small else []


def experiment_outputs(study):
    return [f"results/{study.folder}/experiment/index.html"]
