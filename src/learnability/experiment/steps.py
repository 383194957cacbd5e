"""The training corpus, and the experiment that presents it to people."""

from typing import Any

from learnability.engine.files import Files
from learnability.engine.steps import step
from learnability.engine.storage.receipts import STATE
from learnability.errors import InputError
from learnability.experiment.corpus import MAX_SENTENCES
from learnability.experiment.materials import (
    ExperimentSettings,
    Materials,
    check_coverage,
    count_trials,
)
from learnability.experiment.sequence_design import SessionPlan
from learnability.sequences.language.conditions import Condition
from learnability.sequences.steps import with_design
from learnability.verbs.counts import Counts
from learnability.verbs.steps import of_verbs


def _presentable(study: Any) -> None:
    try:
        check_coverage(study.counts, study.materials)
    except InputError as error:
        raise InputError(f"{study.settings.counts}: {error}") from None


@step(
    outputs=["corpus.csv"],
    when=lambda study: of_verbs(study) and count_trials(study.counts) <= MAX_SENTENCES,
)
def write_corpus(
    files: Files, counts: Counts, experiment: ExperimentSettings, materials: Materials
) -> None:
    """Put the training sentences in order, by the paper's rules."""
    import pandas as pd

    from learnability.experiment.schedule import pairs, training_corpus

    corpus = pd.DataFrame(training_corpus(counts, experiment.seed))
    corpus.insert(0, "trial", range(1, len(corpus) + 1))
    try:
        first = next(pairs(counts, materials, experiment.seed))
        corpus["sentence"] = [trial["sentence"] for trial in first.trials["training"]]
    except InputError:  # a table that the experiment cannot present has roles, but no words
        corpus["sentence"] = ""
    files.write_table("corpus.csv", corpus)


ARCHIVE = "experiment.jzip"
_TEMPLATES = ["experiment/site/**/*", "experiment/package*.json"]


@step(
    outputs=[ARCHIVE], templates=_TEMPLATES, when=of_verbs, target="experiment", check=_presentable
)
def pack_verb_experiment(
    files: Files, folder: str, counts: Counts, experiment: ExperimentSettings, materials: Materials
) -> None:
    """Build the experiment on verbs, as an archive for JATOS."""
    from learnability.experiment import archive, verb_site

    with archive.building(STATE) as site, files.create(ARCHIVE) as file:
        study = verb_site.fill_site(_file_name(folder), counts, experiment, materials, site)
        archive.pack(study, site, file, STATE)


@step(outputs=[ARCHIVE], templates=_TEMPLATES, when=with_design, target="experiment")
def pack_sequence_experiment(
    files: Files, folder: str, design: SessionPlan, taught: list[Condition]
) -> None:
    """Build the experiment on sequences, as an archive for JATOS."""
    from learnability.experiment import archive, sequence_site

    with archive.building(STATE) as site, files.create(ARCHIVE) as file:
        study = sequence_site.fill_site(_file_name(folder), design, taught, site)
        archive.pack(study, site, file, STATE)


# The folder itself is no output, so a rebuild leaves alone whatever else is put in it.
@step(
    inputs=[ARCHIVE],
    outputs=[
        *("experiment/index.html", "experiment/assignment.csv", "experiment/study.js"),
        *("experiment/audio/", "experiment/code/", "experiment/jspsych/", "experiment/pictures/"),
    ],
    when=lambda study: of_verbs(study) or with_design(study),
    target="experiment",
)
def build_experiment(files: Files) -> None:
    """Unpack the experiment for people, as a site that runs offline."""
    from learnability.experiment.archive import unpack

    with files.open(ARCHIVE) as file:
        unpack(file, files.path("experiment/index.html").parent)


def _file_name(folder: str) -> str:
    """The study's name in participants' file names."""
    return folder.replace("/conditions/", "-").replace("/", "-")
