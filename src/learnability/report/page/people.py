"""What a study's section says about participants."""

from learnability.report.page.blocks import Block, Results, heading, paragraph
from learnability.report.people_captions import FIGURES, TABLES
from learnability.study.plan import Study


def findings(study: Study, results: Results, current: set[str]) -> list[Block]:
    """Only the files in `current` are shown: others may be left from an earlier config."""
    if not study.judgments:
        return []

    def made(name: str) -> bool:
        return "people_" in name and f"{results.root}/{results.folder}/{name}" in current

    source = study.judgments.source
    return [
        heading(f"Participants ({source} data)"),
        paragraph("The participant is the unit of analysis."),
        *(results.figure(n, *text) for n, text in FIGURES.items() if made(f"figures/{n}.png")),
        *(results.table(n, *text) for n, text in TABLES.items() if made(f"{n}.csv")),
    ]
