"""The options of `serve` that belong to one pair: those typed after its `--pair`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from typer.core import TyperCommand

if TYPE_CHECKING:
    from transect.web.pair_choice import PairChoice

ORDER = "transect.option_order"
_Options = defaultdict[str, list[str]]


class RememberingOrder(TyperCommand):
    """Typer gives each option's values apart. This notes how they were interleaved."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.meta[ORDER] = [option.name for option in self.make_parser(ctx).parse_args([*args])[2]]
        return super().parse_args(ctx, args)


def pair_choices(
    order: Sequence[str], values: Mapping[str, Sequence[str] | None]
) -> "list[PairChoice]":
    """An option before the first `--pair` is for them all."""
    from transect.engine.pairs import holds_sources
    from transect.web.pair_choice import PairChoice

    typed = {name: iter(own or ()) for name, own in values.items()}
    shared: _Options = defaultdict(list)
    pairs: list[_Options] = []
    in_a_row: list[_Options] = []
    previous = ""
    for name in filter(typed.__contains__, order):
        value = next(typed[name])
        if name == "pair":
            pairs.append(defaultdict(list, {n: [*own] for n, own in shared.items()}))
            in_a_row = [*in_a_row, pairs[-1]] if previous == "pair" else pairs[-1:]
        (pairs[-1] if pairs else shared)[name].append(value)
        if name == "sources":  # as in --pair eng-spa --pair spa-eng --sources apertium-eng-spa
            for earlier in in_a_row[:-1]:
                if holds_sources(value, earlier["pair"][0]):
                    earlier[name].append(value)
        previous = name
    return [
        PairChoice(
            own["pair"][0],
            next(reversed(own["direction"]), None),
            own["sources"],
            own["prefer"],
            next(reversed(own["corpus"]), None),
            own["reference"],
        )
        for own in pairs
    ]
