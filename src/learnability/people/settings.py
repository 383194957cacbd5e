"""The `judgments:` and `heard:` blocks of a study's config."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_serializer, model_validator

from learnability.inputs.cells import is_none
from learnability.inputs.roles import Values, listed
from learnability.inputs.settings import Name, Settings

Source = Literal["collected", "published", "scripted", "simulated"]
Question = Literal["yes_no", "choice", "rating", "guess", "reaction_time"]
DURING_EXPOSURE = ("guess", "reaction_time")
"""The questions that are answered at each word of the input."""
RT_LIMITS = (100.0, 3000.0)
BLANK, FILLED = "(blank)", "(filled)"
"""Under `keep`, a missing value and any other. `responses` may list the first too."""


def _blank_by_name(values: Any) -> Any:
    return [BLANK if value in ("", None) else value for value in listed(values)]


Kept = Annotated[Values, BeforeValidator(_blank_by_name, json_schema_input_type=str | list[str])]
Marks = Annotated[list[Name], BeforeValidator(listed, json_schema_input_type=Name | list[Name])]
"""Like `Values`, but there may be none."""


class JudgmentColumns(Settings):
    """What your files call each column. Case and spacing do not matter."""

    participant: Name | None = None
    """Who answered. By default `participant`, `subject` or the like. `none` makes each file, or
    each run in it, one participant."""
    condition: Name | None = None
    """The participant's group. By default `condition` or `group`. `none` puts everyone in one
    group."""
    verb: Name | None = None
    """The verb, as the counts name it."""
    structure: Name | None = None
    """The structure, as the counts name it. By default also `construction` or `frame`."""
    string: Name | None = None
    """The test string. By default also `sentence`, `stimulus` or `item`."""
    target: Name | None = None
    """In a forced choice, the right string."""
    foil: Name | None = None
    """The wrong string. By default also `distractor`."""
    first: Name | None = None
    """In place of `target`, the string that came first or on the left. By default `first` or
    `left`."""
    second: Name | None = None
    """The other string. By default `second` or `right`."""
    target_side: Name | None = None
    """Where the target was, coded as the answers are. By default also `target_position`."""
    test: Name | None = None
    """The test set. It is needed only for a string that is tested after several phases."""
    response: Name | None = None
    """The answer. By default `response`, `judgment`, `answer`, or the keys that PsychoPy or
    E-Prime logged. For a rating also `rating`, and for a choice also `choice` or `correct`."""
    grammatical: Name | None = None
    """With `heard` and no `tests`, whether a string that was judged alone is grammatical. By
    default `grammatical` or `legal`."""
    trial: Name | None = None
    """For answers during exposure, the trial's number in `heard`."""
    rt: Name | None = None
    """The reaction time, in milliseconds or seconds. By default `rt`, or what PsychoPy or E-Prime
    logged."""
    correct: Name | None = None
    """Beside a reaction time, whether the key was the right one. By default `correct` or the like;
    failing that, it follows from `response`."""

    @model_validator(mode="after")
    def _needed_columns(self) -> Self:
        if is_none(self.response):
            raise ValueError("'response' cannot be none, since the answers are what is analysed")
        return self


class ResponseCoding(Settings):
    """What each answer means. Digits have no default: 0 is the first button in jsPsych."""

    grammatical: Values = Field(default=["grammatical", "yes", "y", "true"])
    """Answers that accept the sentence."""
    ungrammatical: Values = Field(default=["ungrammatical", "no", "n", "false"])
    """Answers that reject the sentence."""
    target: Values = Field(default=["target", "correct"])
    """In a forced choice, answers that pick the target. The string itself does too."""
    foil: Values = Field(default=["foil", "incorrect", "wrong"])
    """Answers that pick the foil."""
    first: Values = Field(default=["first", "left"])
    """Answers that pick the string in the column `first`."""
    second: Values = Field(default=["second", "right"])
    """Answers that pick the string in the column `second`."""
    correct: Marks = Field(default=[])
    """Where the response's column only says whether each answer was right, what marks a right one.
    A column called `correct`, `accuracy` or the like needs none."""
    incorrect: Marks = Field(default=[])
    """What marks a wrong answer in such a column."""
    missing: Marks = Field(default=[])
    """Answers that count as no answer, besides blanks, `NA`, `null` and `None`."""

    @model_serializer
    def _as_written(self) -> dict[str, list[str]]:
        """What the user wrote overrules a default, so a saved plan must keep the two apart."""
        return {meaning: answers for meaning, answers in self if meaning in self.model_fields_set}

    @model_validator(mode="after")
    def _one_meaning_each(self) -> Self:
        choices = sorted(self.model_fields_set & {"target", "foil", "first", "second"})
        always, verdicts = ["correct", "incorrect", "missing"], ["grammatical", "ungrammatical"]
        if {"correct", "incorrect"} <= self.model_fields_set:  # a score may be true or false too
            verdicts = sorted(self.model_fields_set.intersection(verdicts))
        for together in ([*verdicts, *always], [*choices, *always]):
            meanings: dict[str, str] = {}
            for meaning in together:
                for answer in getattr(self, meaning):
                    if (first := meanings.setdefault(answer.casefold(), meaning)) != meaning:
                        raise ValueError(f"'{answer}' cannot mean both {first} and {meaning}")
        return self


class JudgmentSettings(Settings):
    """People's answers, one row a trial."""

    path: str = Field(min_length=1)
    """A file, or a folder of files."""
    columns: JudgmentColumns = JudgmentColumns()
    """The names of the columns, where they are not the usual ones."""
    question: Question | None = None
    """What people were asked. By default `rating` if there is a `scale`, `choice` if each trial has
    two strings, and otherwise `yes_no`."""
    scale: tuple[float, float] | None = None
    """The ends of a rating scale: the least grammatical or familiar, and then the most."""
    rt_limits: tuple[float, float] = RT_LIMITS
    """The shortest and the longest reaction time to analyse, in milliseconds."""
    within: bool = False
    """Whether an id that is in several conditions is one person, who took part in each."""
    prepare: Name | None = None
    """A function, as `module:function`, from each file's data frame to the rows to read."""
    keep: dict[Name, Kept] = Field(default={})
    """Which rows are test trials: for each column named, a value, a list, `(blank)` or
    `(filled)`."""
    responses: ResponseCoding = ResponseCoding()
    """What each answer means."""
    failed_checks: int = Field(0, ge=0)
    """How many of our experiment's attention checks someone may fail, and still be analysed."""
    unheard: float = Field(0.05, ge=0, le=1)
    """The share of our experiment's exposure, or of its test trials, that someone may not have
    heard, and still be analysed."""
    exclude: dict[Name, Name] = Field(default={})
    """Participants to leave out, each with the reason, which the results list."""
    source: Source = "collected"
    """Where the data came from, unless a file marks itself as scripted or simulated."""

    @model_validator(mode="after")
    def _scale_for_ratings(self) -> Self:
        if self.scale and self.scale[0] == self.scale[1]:
            raise ValueError("the two ends of 'scale' are the same")
        if self.question and (self.question == "rating") != bool(self.scale):
            raise ValueError("ratings, and only ratings, need a 'scale', such as [1, 7]")
        return self

    @model_validator(mode="after")
    def _limits_for_times(self) -> Self:
        if not 0 <= self.rt_limits[0] < self.rt_limits[1]:
            raise ValueError("'rt_limits' should be the shortest time and then the longest, in ms")
        if self.rt_limits != RT_LIMITS and self.question not in (None, "reaction_time"):
            raise ValueError("only 'question: reaction_time' has 'rt_limits'")
        return self


class HeardColumns(Settings):
    """What the log calls each column. In the file of judgments, `judgments.columns` applies too."""

    participant: Name | None = None
    """Who heard it. By default as in `judgments.columns`."""
    trial: Name | None = None
    """The number that gives the order. `none` goes by the order of the rows."""
    word: Name | None = None
    """The one word of each trial. By default also `syllable` or `symbol`."""
    string: Name | None = None
    """In place of `word`, a string. By default also `sentence`, `stimulus` or `item`."""
    condition: Name | None = None
    """The participant's group. By default `condition` or `group`. `none` gives one group."""

    @model_validator(mode="after")
    def _word_or_string(self) -> Self:
        if self.word and self.string and not (is_none(self.word) or is_none(self.string)):
            raise ValueError("name either 'word' or 'string'")
        return self


class HeardSettings(Settings):
    """What each participant heard, one row a trial."""

    path: str = Field(min_length=1)
    """A file or a folder, in any format that `judgments` can have. It may be the same one."""
    columns: HeardColumns = HeardColumns()
    """The names of the columns, where they are not the usual ones."""
    prepare: Name | None = None
    """As `judgments.prepare`, which is the default if the path is the same. `none` reads the rows
    as they are."""
    keep: dict[Name, Kept] = Field(default={})
    """Which rows were heard, as in `judgments.keep`. Rows with no word are always passed over."""
