"""What every config model shares."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints

from learnability.inputs.text import clean

Name = Annotated[str, StringConstraints(min_length=1, max_length=200), AfterValidator(clean)]


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | int) else value


def by_name(value: Any) -> Any:
    """A name, or a list of names, is short for those names with no settings."""
    names = as_list(value)
    is_names = isinstance(names, list) and all(isinstance(name, str) for name in names)
    return {name: {} for name in names} if is_names else value


class Settings(BaseModel):
    """A block of the config. Each attribute's docstring is its entry in the reference."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,  # a job uses few of the models
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )
