"""Options, declared once for Python, the command line and project files.

A setting is a field of a `Settings` class, annotated with an `Option`. A message names one as
`` `fail_below` `` or `` `langs="en-de"` ``, and the command line shows its flag instead.
"""

import inspect
import math
import os
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Self, TypeVar, Union, get_args, get_origin

from transect.errors import TransectError

Function = TypeVar("Function", bound=Callable[..., Any])
First = TypeVar("First", bound="Settings")
Second = TypeVar("Second", bound="Settings")


@dataclass(frozen=True)
class Option:
    help: str
    metavar: str | None = None
    flags: str = ""
    """As in `--metric -m`. By default, the setting's name with hyphens."""
    least: float | None = None
    above: float | None = None
    below: float | None = None
    parse: Callable[[Any], Any] | None = None
    """Turns what is typed, or written in a project file, into the setting's value."""


@dataclass(frozen=True)
class Setting:
    name: str
    option: Option
    default: Any
    kind: Any
    """Of one value: `bool`, `int`, `float`, a `Literal`, or `str` for everything else."""

    @property
    def flags(self) -> list[str]:
        return self.option.flags.split() or [f"--{self.name.replace('_', '-')}"]

    @property
    def repeatable(self) -> bool:
        return isinstance(self.default, tuple | dict)

    def parsed(self, typed: Any) -> Any:
        return self.option.parse(typed) if self.option.parse else typed

    def checked(self, value: Any) -> Any:
        """The value, with a lone item in place of a list made a tuple of one."""
        if value is None:
            return self.default
        if not isinstance(self.default, tuple):
            self._check(value)
            return value
        items = listed(value)
        for item in items:
            self._check(item)
        return items

    def _check(self, value: Any) -> None:
        if problem := self._problem(value):
            raise TransectError(f"`{self.name}` must be {problem}, not {value!r}.")

    def _problem(self, value: Any) -> str | None:
        if choices := get_args(self.kind):
            return None if value in choices else " or ".join(choices)
        if self.kind not in (int, float):
            return None
        if not isinstance(value, Integral if self.kind is int else Real):
            return "a whole number" if self.kind is int else "a number"
        least, above, below = self.option.least, self.option.above, self.option.below
        if not math.isfinite(number := float(value)):
            return "a finite number"
        if least is not None and number < least:
            return f"{least:g} or more"
        if above is not None and number <= above:
            return f"above {above:g}"
        return f"below {below:g}" if below is not None and number >= below else None


@dataclass(frozen=True)
class Settings:
    """Checks its values when made. `None` stands for a setting's default."""

    def __post_init__(self) -> None:
        for setting in settings_of(type(self)):
            object.__setattr__(self, setting.name, setting.checked(getattr(self, setting.name)))

    @classmethod
    def taken_from(cls, values: Mapping[str, Any]) -> Self:
        """Made of those of the values that it has a field for."""
        return cls(**{f.name: values[f.name] for f in fields(cls) if f.name in values})


def listed(value: Any) -> tuple[Any, ...]:
    """A lone name or number is a tuple of one, and never a tuple of its letters."""
    is_lone = isinstance(value, str | os.PathLike) or not hasattr(value, "__iter__")
    return (value,) if is_lone else tuple(value)


def split_settings(
    values: Mapping[str, Any], first: type[First], second: type[Second]
) -> tuple[First, Second]:
    """Two groups of settings from one function's keywords. An unknown keyword is a `TypeError`."""
    names = {field.name for field in fields(second)}
    rest = {name: value for name, value in values.items() if name not in names}
    return first(**rest), second.taken_from(values)


def settings_of(owner: type[Settings]) -> Iterator[Setting]:
    for field in fields(owner):
        if get_origin(field.type) is Annotated:
            kind, option = get_args(field.type)
            default = field.default if field.default_factory is MISSING else field.default_factory()
            yield Setting(field.name, option, default, _kind(kind))


def _kind(annotation: Any) -> Any:
    origin, members = get_origin(annotation), get_args(annotation)
    if annotation in (bool, int, float) or origin is Literal:
        return annotation
    if origin in (Union, UnionType):
        members = tuple(member for member in members if member is not NoneType)
    return _kind(members[0]) if len(members) == 1 else str


def require_known(values: Mapping[str, Any], *owners: type[Settings]) -> None:
    known = [each.name for owner in owners for each in settings_of(owner)]
    if unknown := [name for name in values if name not in known]:
        from difflib import get_close_matches

        advice = "".join(f" Did you mean `{n}`?" for n in get_close_matches(unknown[0], known, 1))
        raise TransectError(f"there is no setting `{unknown[0]}`.{advice}")


def takes_settings(*owners: type[Settings]) -> Callable[[Function], Function]:
    """Let `help()` list the settings that a function takes as `**settings`."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        own = {n: p for n, p in signature.parameters.items() if p.kind != p.VAR_KEYWORD}
        added = {s.name: s for owner in owners for s in settings_of(owner) if s.name not in own}
        keywords = [
            inspect.Parameter(s.name, inspect.Parameter.KEYWORD_ONLY, default=s.default)
            for s in added.values()
        ]
        function.__signature__ = signature.replace(  # type: ignore[attr-defined]
            parameters=[*own.values(), *keywords]
        )
        listed = "\n".join(f"{s.name}: {s.option.help}" for s in added.values())
        described = inspect.cleandoc(function.__doc__ or "")
        function.__doc__ = f"{described}\n\nSettings:\n{textwrap.indent(listed, '    ')}"
        return function

    return decorate


def count_or_names(typed: str) -> int | list[str]:
    """`3` is a number of people, and `Ana, Bo` their names."""
    if typed.strip().lstrip("-").isdecimal():
        return int(typed)
    return [name.strip() for name in typed.split(",")]


Jobs = Annotated[int, Option("Processes to use.", "N", least=1)]
Seed = Annotated[int, Option("Seed of every random choice.", "N", least=0)]
Sources = Annotated[
    Sequence[str | os.PathLike[str]], Option("A folder of the pair's sources. Repeatable.", "DIR")
]
Direction = Annotated[str | None, Option("Which one, where a folder holds several.", "SRC-TGT")]
Langs = Annotated[str | None, Option("Source and target language, as in en-de.", "SRC-TGT")]
Tokenize = Annotated[
    str | None,
    Option(
        "13a, intl, char, zh, none, zh-words, ja-mecab, ko-mecab or spm:FILE. "
        "The default follows the target language, or else the references' script.",
        "NAME",
    ),
]
Database = Annotated[
    str | os.PathLike[str] | None, Option("The store of people's judgments: a file or URL.", "URL")
]
ModelJudge = Annotated[
    str | None, Option("A model to answer what people have not.", "chat:URL#MODEL")
]
FailIfWorse = Annotated[bool, Option("Fail if a system is significantly worse than the first.")]
