"""The built-in suite. `data/suites/english/README.md` describes its files and their notation."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from transect.methods.suites.items import CHECKED, Item, Phenomenon, Suite, Target
from transect.methods.suites.taxonomy import DATA, categories

ENGLISH = "english"

_FOLDER = DATA / ENGLISH
_SHORTHAND = re.compile(r"<([a-z]+)>")


@cache
def english_suite() -> Suite:
    about = _read("suite")
    items = tuple(
        Item(
            item_id,
            phenomenon,
            entry["source"],
            entry["question"],
            about["origin"],
            {code: _target(entry[code], language) for code, language in about["targets"].items()},
            CHECKED,
        )
        for item_id, phenomenon, entry in english_entries()
    )
    return Suite(ENGLISH, items, "en", about["description"], ENGLISH)


def english_languages() -> list[str]:
    """The target languages that it has patterns for, without reading its items."""
    return list(_read("suite")["targets"])


def english_entries() -> Iterator[tuple[str, Phenomenon, Mapping[str, Any]]]:
    """The items as written, with the right and wrong wordings that their patterns are tested on."""
    for phenomenon in categories().values():
        for item_id, entry in _read(phenomenon[-1].lower().replace(" ", "-")).items():
            yield item_id, phenomenon, entry


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def _target(fields: Mapping[str, Any], language: Mapping[str, Any]) -> Target:
    """An output with no letter of the language, such as a copy of the source, fails any item."""
    passes, fails = (_expand(fields[key], language["shorthands"]) for key in ("pass", "fail"))
    letter = rf"\p{{{language['script']}}}"
    return Target(
        fields["translation"],
        f"(?s)^(?=.*{letter})(?:{passes})",
        f"(?s)^(?:(?!.*{letter})|{fails})",
    )


def _expand(rule: str, shorthands: Mapping[str, str]) -> str:
    def condition(text: str) -> str:
        steps = text.removeprefix("!").split(" > ")
        in_order = "".join(".*(?:{})".format(step.replace(" ", r"\s*")) for step in steps)
        return f"(?!{in_order})" if text.startswith("!") else f"(?={in_order})"

    rule = _SHORTHAND.sub(lambda found: f"(?:{shorthands[found[1]]})", rule)
    return "|".join("".join(map(condition, choice.split(" & "))) for choice in rule.split(" || "))
