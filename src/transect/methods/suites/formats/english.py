"""The built-in suite. `data/suites/english/README.md` describes its files and their notation."""

import csv
import re
import tomllib
from collections.abc import Mapping
from functools import cache
from typing import Any

from transect.methods.suites.items import ABOUT_ORDER, CHECKED, ENGLISH, Item, Suite, Target
from transect.methods.suites.patterns import LACKING, MARKED
from transect.methods.suites.taxonomy import DATA, categories

_FOLDER = DATA / ENGLISH
_SHORTHAND = re.compile(r"<([a-z]+)>")
_Shorthands = Mapping[str, str]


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
            {code: _target(rules[code][row["id"]], code) for code in rules},
            CHECKED | ABOUT_ORDER if row["order"] else CHECKED,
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


def _target(row: Mapping[str, str], code: str) -> Target:
    """The item's own rules, with what the whole language adds to them."""
    language = _about()["targets"][code]
    shorthands = language.get("shorthands", {})
    letter = rf"\p{{{language['script']}}}"
    topic = f"(?=.*(?:{row['topic']}))" if row["topic"] else ""
    passing = _expand(row["pass"], shorthands)
    failing = _expand(row["fail"], shorthands, row["pass"], bool(topic))
    flags = "(?si)" if language["script"] == "Latin" else "(?s)"
    return Target(
        row["translation"],
        f"{flags}^(?=.*{letter}){topic}(?:{passing})",
        f"{flags}^(?:{'|'.join(filter(None, [f'(?!.*{letter})', failing]))})",
    )


def _expand(
    rule: str, shorthands: _Shorthands, pass_rule: str = "", has_topic: bool = False
) -> str:
    """The rule as lookaheads. `else` and `none` speak of `pass_rule`."""

    def step(text: str) -> str:
        spelt_out = _SHORTHAND.sub(lambda found: f"(?:{shorthands[found[1]]})", text)
        return spelt_out.replace(" ", r"\s*")

    def condition(text: str) -> str:
        if text == "else":
            return f"(?!{_expand(pass_rule, shorthands)})"
        if text == "none":
            return f"(?!.*(?:{'|'.join(map(step, _wanted(pass_rule)))}))"
        steps = map(step, text.removeprefix("!").split(" > "))
        if text.startswith("!"):
            return "(?!{})".format("".join(f".*(?:{each})" for each in steps))
        return "(?={})".format("".join(f".*?(?P<{MARKED}>{each})" for each in steps))

    # A choice that names an error comes first, so that it gets the credit.
    named, lacking = [], []
    for choice in filter(None, rule.split(" || ")):
        conditions = choice.split(" & ")
        if pass_rule and all(c in ("else", "none") or c.startswith("!") for c in conditions):
            # The group itself says `else`, unless the pass pattern also asks for the topic.
            kept = (each for each in conditions if each != "else" or has_topic)
            lacking.append(f"{''.join(map(condition, kept))}(?P<{LACKING}>)")
        else:
            named.append("".join(map(condition, conditions)))
    return "|".join(named + lacking)


def _wanted(rule: str) -> list[str]:
    """Every expression that the rule asks for."""
    conditions = re.split(r" \|\| | & ", rule)
    return [step for each in conditions if not each.startswith("!") for step in each.split(" > ")]
