"""The built-in suite. `data/suites/english/README.md` describes its files and their notation."""

import csv
import re
import tomllib
from collections.abc import Mapping
from functools import cache
from typing import Any

from transect.methods.suites.items import CHECKED, Item, Suite, Target
from transect.methods.suites.taxonomy import DATA, categories

ENGLISH = "english"

_FOLDER = DATA / ENGLISH
_SHORTHAND = re.compile(r"<([a-z]+)>")
_OTHERWISE = "else"


@cache
def english_suite() -> Suite:
    about = _about()
    rules = {code: {row["id"]: row for row in _rows(code)} for code in about["targets"]}
    items = tuple(
        Item(
            row["id"],
            (*categories()[row["category"]], row["phenomenon"]),
            row["source"],
            row["question"],
            about["origin"],
            {code: _target(rules[code][row["id"]], code, bool(row["order"])) for code in rules},
            {**CHECKED, "order": row["order"]} if row["order"] else CHECKED,
        )
        for row in _rows("items")
    )
    return Suite(ENGLISH, items, "en", about["description"], ENGLISH)


def english_languages() -> list[str]:
    """The target languages that it has patterns for, without reading its items."""
    return list(_about()["targets"])


@cache
def _about() -> dict[str, Any]:
    return tomllib.loads((_FOLDER / "suite.toml").read_text(encoding="utf-8"))


def _rows(name: str) -> list[dict[str, str]]:
    with (_FOLDER / f"{name}.tsv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def _target(row: Mapping[str, str], code: str, is_about_order: bool) -> Target:
    """An output with no letter of the language's script fails any item."""
    language = _about()["targets"][code]
    shorthands = language.get("shorthands", {})
    passes = _expand(row["pass"], shorthands)
    fails = f"(?!{passes})" if row["fail"] == _OTHERWISE else _expand(row["fail"], shorthands)
    letter = rf"\p{{{language['script']}}}"
    in_order = f"(?!.*(?:{_about()['jumbled']}|{language['jumbled']}))" if is_about_order else ""
    flags = "(?si)" if language["script"] == "Latin" else "(?s)"
    return Target(
        row["translation"],
        f"{flags}^(?=.*{letter}){in_order}(?:{passes})",
        f"{flags}^(?:(?!.*{letter})|{fails})",
    )


def _expand(rule: str, shorthands: Mapping[str, str]) -> str:
    def condition(text: str) -> str:
        steps = text.removeprefix("!").split(" > ")
        in_order = "".join(".*(?:{})".format(step.replace(" ", r"\s*")) for step in steps)
        return f"(?!{in_order})" if text.startswith("!") else f"(?={in_order})"

    rule = _SHORTHAND.sub(lambda found: f"(?:{shorthands[found[1]]})", rule)
    return "|".join("".join(map(condition, choice.split(" & "))) for choice in rule.split(" || "))
