"""Groups of options that several commands share, and the options of `Settings`."""

import functools
import inspect
from collections.abc import Callable
from types import GenericAlias
from typing import Annotated, Any

import typer

from transect.settings import Setting, Settings, settings_of

Command = Callable[..., None]
Group = type[Settings] | Callable[..., Any]


def option_groups(**groups: Group) -> Callable[[Command], Command]:
    """Put each group's own parameters in place of the command's parameter of its name.

    A group is a `Settings` class or a function with Typer's annotations. The command gets what the
    group returns. An option that several declare goes to all of them.
    """

    def decorate(command: Command) -> Command:
        own = {n: p for n, p in inspect.signature(command).parameters.items() if n not in groups}
        makers = {name: _maker(group) for name, group in groups.items()}
        shared = {name: inspect.signature(make).parameters for name, make in makers.items()}

        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            made = {
                name: makers[name](**{option: arguments[option] for option in options})
                for name, options in shared.items()
            }
            command(**made, **{option: arguments[option] for option in own})

        every = dict(own)
        for options in shared.values():
            every |= {name: option for name, option in options.items() if name not in every}
        return with_parameters(run, list(every.values()))

    return decorate


def given_settings(*owners: type[Settings]) -> Callable[..., dict[str, Any]]:
    """A group that returns only those of the classes' settings that were typed."""
    settings = {each.name: each for owner in owners for each in settings_of(owner)}

    def given(**typed: Any) -> dict[str, Any]:
        return {n: settings[n].parsed(value) for n, value in typed.items() if value is not None}

    return with_parameters(given, [_parameter(each, None) for each in settings.values()])


def _maker(group: Group) -> Callable[..., Any]:
    if not (isinstance(group, type) and issubclass(group, Settings)):
        return group
    given = given_settings(group)
    # With real defaults, since the command itself may share an option.
    parameters = [_parameter(s, None if s.repeatable else s.default) for s in settings_of(group)]
    return with_parameters(lambda **typed: group(**given(**typed)), parameters)


def _parameter(setting: Setting, default: Any) -> inspect.Parameter:
    option = setting.option
    kind: Any = GenericAlias(list, setting.kind) if setting.repeatable else setting.kind
    shown = ",".join(map(str, setting.default)) if setting.repeatable else setting.default
    described = f"{option.help}  [default: {shown}]" if shown else option.help
    typed = typer.Option(*setting.flags, metavar=option.metavar, help=described, show_default=False)
    annotation = Annotated[kind | None if default is None else kind, typed]  # type: ignore[valid-type]
    return inspect.Parameter(
        setting.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def with_parameters(function: Any, parameters: list[inspect.Parameter]) -> Callable[..., Any]:
    keywords = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in parameters]
    function.__signature__ = inspect.Signature(keywords)
    function.__annotations__ = {each.name: each.annotation for each in keywords}
    return function  # type: ignore[no-any-return]
