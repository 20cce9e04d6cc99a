"""How each family of models is told which languages to translate between."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from transect.corpus.language_tags import matching_codes, parse_tag
from transect.errors import TransectError
from transect.language.codes import canonical_code, language_name, variety_name
from transect.systems.options import SystemOptions
from transect.systems.prompts import Prompt

# NLLB, M2M-100 and mBART mark both sides with a token.
_BOTH_SIDES = re.compile(r"([a-z]{3}_[A-Z][a-z]{3})|__([a-z]{2,3})__|([a-z]{2}_[A-Z]{2})")
# Multilingual Marian models and MADLAD-400 name the target at the start of the source.
_TARGET_ONLY = re.compile(r">>([a-z]{2,3}(?:_\w+)?)<<|<2([a-z]{2,3}(?:_\w+)?)>")
_MBART = re.compile(r"[a-z]{2}_[A-Z]{2}")
_T5_TASK = re.compile(r"translation_([a-z]+)_to_([a-z]+)")
_T5_FAMILY = ("t5", "mt5", "umt5", "longt5")


@dataclass(frozen=True)
class ModelCard:
    """What a model's files say about its languages."""

    name: str
    family: str
    tokens: Collection[str]
    tasks: dict[str, str]
    """T5's prefix for each task."""
    languages: tuple[str | None, str | None] = (None, None)
    """Of a Marian model."""


@dataclass(frozen=True)
class Steering:
    prompt: Prompt
    source_code: str | None = None
    """For the tokeniser."""
    first_token: str | None = None
    """Forced at the start of the output."""


def steer(card: ModelCard, options: SystemOptions) -> Steering:
    def prompt(prefix: str = "") -> Prompt:
        return Prompt(options.prompt or prefix + "{text}", options, card.name)

    system = f"model {card.name}"
    if card.family in ("m2m_100", "mbart", "nllb-moe") and (
        codes := _codes(card.tokens, _BOTH_SIDES)
    ):
        source, target = (
            _choose(code, codes, system) for code in options.require_languages(system)
        )
        return Steering(prompt(), source, codes[target])
    if options.prompt:
        return Steering(prompt())
    if card.family == "m2m_100":
        raise TransectError(
            f"the tokeniser of {system} has no language codes.\n"
            "If the model needs none, say so with `prompt='{text}'`."
        )
    if codes := _codes(card.tokens, _TARGET_ONLY):
        target = _choose(options.require_languages(system)[1], codes, system)
        return Steering(prompt(f"{codes[target]} "))
    if card.family in _T5_FAMILY:
        return Steering(prompt(_t5_prefix(card, options.require_languages(system))))
    for own, wanted in zip(card.languages, options.languages or (), strict=False):
        # Longer codes may stand for groups of languages, such as `zle`.
        if own and len(own) == 2 and not matching_codes(parse_tag(wanted).language, [own]):
            direction = "-".join(map(str, card.languages))
            raise TransectError(
                f"{system} translates {direction}, which `languages` does not match."
            )
    return Steering(prompt())


def _codes(tokens: Iterable[str], pattern: re.Pattern[str]) -> dict[str, str]:
    """Each language code with its token."""
    matches = filter(None, map(pattern.fullmatch, tokens))
    return {match[match.lastindex or 0]: match[0] for match in matches}


def _choose(language: str, codes: Collection[str], system: str) -> str:
    # mBART has one code a language, and its region is a label: `ar_AR`, `de_DE`, `pt_XX`.
    is_mbart = all(map(_MBART.fullmatch, codes))
    tags = {code[:2] if is_mbart else code: code for code in codes}
    for best in matching_codes(language, tags)[:1]:
        if len(best) > 1:
            choices = ", ".join(best)
            raise TransectError(f"for {language}, {system} has {choices}. Name one in `languages`.")
        return tags[best[0]]
    raise TransectError(f"{system} has no code for {language} ({variety_name(language)}).")


def _t5_prefix(card: ModelCard, languages: tuple[str, str]) -> str:
    source, target = map(canonical_code, languages)
    if prefix := card.tasks.get(f"translation_{source}_to_{target}"):
        return prefix
    prefix = f"translate {language_name(source)} to {language_name(target)}: "
    # Asked for a language that it never learnt, T5 answers in German without complaint.
    if known := ["-".join(task.groups()) for task in map(_T5_TASK.fullmatch, card.tasks) if task]:
        raise TransectError(
            f"model {card.name} lists {', '.join(known)}, and not {source}-{target}.\n"
            f"If it was trained for that too, give its prefix: `prompt='{prefix}{{text}}'`"
        )
    return prefix
