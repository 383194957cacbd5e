"""What a study's section says about planning: its power, and its recovery."""

from learnability.people.captions import FIGURES
from learnability.people.planning.recovery_steps import CONFUSION, SETTINGS
from learnability.report.blocks import Block, Results, heading, paragraph

_METHOD = (
    "Each simulated participant is one new run of a learner, which answers this study's trials "
    "with noise. Each study is then analysed as a real one would be. A learner under 'fit' is "
    "found if it is chosen as fitted or as set, and its true settings are spread over their ranges."
)
_PAIRS = (
    "Together, these pairs leave most of each learner's answers unexplained by any other's. Give "
    "the file to a test set as its 'pairs', and run the recovery again. possible_pairs.csv ranks "
    "the pairs that were considered by how much the learners disagree."
)


def opening(results: Results) -> list[Block]:
    """How many people are needed. It is empty until the recovery has been run."""
    if not results.has("recovery.txt"):
        return []
    return [paragraph(" ".join(results.text("recovery.txt").splitlines()))]


def findings(results: Results) -> list[Block]:
    blocks: list[Block] = []
    if results.has("figures/power.png"):
        blocks += map(paragraph, results.text("power.txt").splitlines())
        blocks.append(results.figure("power", *FIGURES["power"]))
    if results.has("recovery.csv"):
        blocks += [
            paragraph(_METHOD),
            results.figure(CONFUSION.name, "Which learner is found", CONFUSION.caption),
            results.table(
                "recovery",
                "Shares of simulated studies",
                rows=results.read("recovery", ("chosen",)),
            ),
        ]
    if results.has(f"figures/{SETTINGS.name}.png"):
        blocks.append(results.figure(SETTINGS.name, "Which settings are found", SETTINGS.caption))
    if results.has("best_pairs.csv"):
        blocks.append(results.table("best_pairs", "A test to tell the learners apart", _PAIRS))
    return [heading("Planning an experiment"), *blocks] if blocks else []
