"""Reading YAML settings, and saying what is wrong with them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeVar, get_args

import yaml
from pydantic import BaseModel, Field, ValidationError

from learnability.errors import InputError, suggest
from learnability.inputs.settings import Name, Settings
from learnability.inputs.text import read_text

CONFIG = Path("config/config.yaml")
MAX_VALUES = 200_000

Model = TypeVar("Model", bound=BaseModel)
Keys = tuple[str | int, ...]


class Config(Settings):
    studies: dict[Name, dict[str, Any]] = {}
    """The studies by name. Each has `kind: sequences` or `kind: verbs`."""
    study_folders: str | None = None
    """A folder in which each subfolder holds one more study, as a file called `study.yaml`."""
    defaults: dict[Literal["sequences", "verbs"], dict[str, Any]] = {}
    """Settings for every study of a kind, such as its `learners`. A study's own settings win."""
    checkpoint_seconds: float = Field(15, gt=0, le=30)
    """How often a network or chain saves its state."""


class _TextLoader(yaml.SafeLoader):
    """YAML whose values stay text, so that the words `no` and `007` survive. Models type them."""

    yaml_implicit_resolvers: ClassVar[dict] = {}  # type: ignore[misc]

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except (ValueError, LookupError, AttributeError):  # as for `!!int x`
            problem = f"'{node.value}' cannot be a !!{node.tag.rpartition(':')[2]}"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from None


_TextLoader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile("^<<$"), ["<"])


@dataclass
class Document:
    """Settings, with the place that each came from."""

    path: Path
    values: Any = None
    lines: dict[Keys, int] = field(default_factory=dict)
    overridden: set[Keys] = field(default_factory=set)
    elsewhere: dict[Keys, Path] = field(default_factory=dict)
    """The file of each setting that is not in `path`."""

    def error(self, keys: Keys, cause: str, *fallbacks: Keys) -> InputError:
        """An error at `keys`, or at the first fallback that was written down if that was not."""
        keys = next(filter(self.has, (keys, *fallbacks)), keys)
        known = next((keys[:n] for n in range(len(keys), 0, -1) if keys[:n] in self.lines), ())
        if keys in self.overridden:
            place = "--config or --configfile"
        else:
            path = self.elsewhere.get(known, self.path)
            place = f"{path}, line {self.lines[known]}" if known else str(path)
        return InputError(": ".join(filter(None, (place, ".".join(map(str, keys)), cause))))

    def alias(self, keys: Keys, written: Keys, source: "Document | None" = None) -> None:
        """The settings under `keys` were written under `written`, unless they have a place."""
        source = source or self
        for old, line in list(source.lines.items()):
            if (
                old[: len(written)] == written
                and (new := keys + old[len(written) :]) not in self.lines
            ):
                self.lines[new], self.elsewhere[new] = line, source.elsewhere.get(old, source.path)

    def has(self, keys: Keys) -> bool:
        """Whether this setting was written down."""
        return keys in self.lines or keys in self.overridden

    def validate(self, model: type[Model], values: Any, at: Keys, *fallbacks: Keys) -> Model:
        try:
            return model.model_validate(values)
        except ValidationError as error:
            faults = []
            for fault in error.errors()[:10]:
                inner = tuple(key for key in fault["loc"] if key != "[key]")
                others = (other + inner for other in fallbacks)
                faults.append(self.error(at + inner, _cause(model, fault), *others))
            raise InputError("\n".join(map(str, faults))) from None


def read_yaml(path: Path, overrides: Mapping[str, Any] | None = None) -> Document:
    document = Document(path)
    try:
        loader = _TextLoader(read_text(path))
        root = loader.get_single_node()
        _note_lines(document, root, ())
        document.values = _plain(loader.construct_document(root)) if root else None
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = mark.line + 1 if mark else 1
        raise InputError(f"{path}, line {line}: this is not YAML ({error.problem}).") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path}: this is not YAML that can be used ({error}).") from None
    if overrides:
        changes = _plain(overrides)
        document.overridden = set(_paths(changes, ())) - {
            keys[:n] for keys in _paths(changes, ()) for n in range(len(keys))
        }.intersection(document.lines)
        document.values = merged(document.values, changes)
    return document


def merged(base: Any, changes: Any) -> Any:
    """Mappings merge key by key. Anything else is replaced."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: merged(base.get(key), value) for key, value in changes.items()}


def _plain(value: Any, in_list: bool = False) -> Any:
    """Text keys, and None for a setting that is blank or `null`. In a list, `null` is a word."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, in_list=True) for item in value]
    return None if not in_list and value in ("", "~", "null") else value


def _paths(value: Any, at: Keys) -> Iterator[Keys]:
    for key, item in value.items() if isinstance(value, dict) else ():
        yield (*at, key)
        yield from _paths(item, (*at, key))


def _note_lines(document: Document, node: yaml.Node | None, at: Keys) -> None:
    children: Sequence[tuple[str | int, yaml.Node, yaml.Node]] = []
    if isinstance(node, yaml.MappingNode):
        children = [(str(key.value), key, value) for key, value in node.value]
    elif isinstance(node, yaml.SequenceNode):
        children = [(index, item, item) for index, item in enumerate(node.value)]
    for name, start, child in children:
        keys, line = (*at, name), start.start_mark.line + 1
        first = document.lines.get(keys)
        document.lines[keys] = line
        if first:
            raise document.error(keys, f"this key is already on line {first}.")
        rest = (
            str(child.end_mark.buffer)[child.end_mark.pointer :][:200] if child.value == "" else ""
        )
        if re.match(r" +#( +#.*)? *[\r\n\0]", rest):
            raise document.error(keys, 'YAML takes a bare # for a comment. Write it as "#".')
        if len(document.lines) > MAX_VALUES:
            raise InputError(f"{document.path}: over the limit of {MAX_VALUES:,} values.")
        _note_lines(document, child, keys)


def _cause(model: type[BaseModel], fault: Any) -> str:
    if fault["type"] == "extra_forbidden":
        *parents, key = fault["loc"]
        fields = _model_at(model, parents).model_fields
        for name, block in fields.items():
            if isinstance(block.default, BaseModel) and key in type(block.default).model_fields:
                return f"there is no such key here. The nearest is '{name}.{key}'."
        return f"there is no such key here. {suggest(str(key), fields)}"
    if fault["type"] == "missing":
        return "this key is required."
    if fault["type"] in ("model_type", "dict_type"):
        return "this should be a block of 'key: value' settings."
    message = fault["msg"].removeprefix("Value error, ").split(", unable to")[0].rstrip(".")
    message = re.sub(r"^(Input|String|List|Dictionary) should", "this should", message)
    given = fault["input"]
    if fault["type"] == "string_type" and fault["loc"][-1] in ("strings", "counts", "lexicon"):
        return "this should be the path of a file."
    if isinstance(given, dict | list):
        return f"{message}."
    choices = re.findall(r"'([^']*)'", message) if fault["type"] == "literal_error" else []
    shown = "blank" if given is None else f"'{given}'"
    return f"{message}, but is {shown}. {suggest(str(given), choices)}".strip()


def _model_at(model: type[BaseModel], keys: Sequence[str | int]) -> type[BaseModel]:
    """The model of a block. Users' own names, such as a test set's, are stepped over."""
    named = False
    for key in keys:
        if named:
            named = False
            continue
        annotation = model.model_fields[str(key)].annotation
        named = getattr(annotation, "__origin__", None) in (dict, list)
        model = next(_models_in(annotation), model)
    return model


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
