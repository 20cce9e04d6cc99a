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
        return _with_parameters(run, list(every.values()))

    return decorate


def _maker(group: Group) -> Callable[..., Any]:
    if not (isinstance(group, type) and issubclass(group, Settings)):
        return group
    settings = list(settings_of(group))

    def make(**typed: Any) -> Any:
        given = [s for s in settings if typed[s.name] is not None]
        return group(**{setting.name: setting.parsed(typed[setting.name]) for setting in given})

    return _with_parameters(make, list(map(_parameter, settings)))


def _parameter(setting: Setting) -> inspect.Parameter:
    option, kind, default = setting.option, setting.kind, setting.default
    shown: bool | str = True
    if setting.repeatable:
        shown = ",".join(map(str, default)) or False
        kind, default = GenericAlias(list, kind), None
    typed = typer.Option(
        *setting.flags, metavar=option.metavar, help=option.help, show_default=shown
    )
    return inspect.Parameter(
        setting.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=default,
        annotation=Annotated[kind if default is not None else kind | None, typed],
    )


def _with_parameters(function: Any, parameters: list[inspect.Parameter]) -> Command:
    keywords = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in parameters]
    function.__signature__ = inspect.Signature(keywords)
    function.__annotations__ = {each.name: each.annotation for each in keywords}
    return function  # type: ignore[no-any-return]
