"""Choose which of a suite's target languages applies to a set of outputs."""

import re
from collections.abc import Sequence

from transect.errors import TransectError
from transect.language.codes import LanguagePair, canonical_code
from transect.language.scripts import dominant_script, script_of
from transect.methods.suites.items import ANY_LANGUAGE, Suite
from transect.screening.identification import main_language

_TRADITIONAL_CHINESE = "zh-hant"
_TRADITIONAL_SUBTAGS = {"hant", "tw", "hk", "mo"}
# ISO 639 files these under Chinese, but patterns for Mandarin do not fit them.
_NOT_MANDARIN = {"yue", "wuu", "nan", "hak", "lzh"}
_LANGUAGE_OF_SCRIPT = {"Hangul": "ko", "Japanese": "ja", "Han": "zh"}
_SAMPLED_TEXTS = 200
_TRADITIONAL_SHARE = 0.1


def language_key(code: str) -> str:
    """One spelling for each language: `zho_Hans` and `zh-CN` are `zh`, and `pt_BR` is `pt-br`."""
    bare, *subtags = re.split("[-_]", code.strip().lower())
    if not bare or bare in _NOT_MANDARIN:
        return bare
    language = canonical_code(bare)
    if language == "zh":
        is_traditional = "hans" not in subtags and _TRADITIONAL_SUBTAGS.intersection(subtags)
        return _TRADITIONAL_CHINESE if is_traditional else language
    return "-".join([language, *subtags])


def choose_language(suite: Suite, pair: LanguagePair | None, outputs: Sequence[str]) -> str:
    """The key of the targets that judge these outputs. It may be one that the suite lacks."""
    if pair:
        if suite.source_language and not _same_language(pair.source, suite.source_language):
            raise TransectError(
                f"the sentences of {suite.name} are in {suite.source_language}, "
                f"but the languages are given as {pair}."
            )
        return _closest(language_key(pair.target), suite.languages)
    languages = suite.languages
    if not languages:
        return ANY_LANGUAGE
    if written := _language_of_script(outputs):
        return _closest(written, languages)
    script = dominant_script(outputs)
    fitting = [code for code in languages if _script(suite, code) in (script, None)]
    if len(fitting) > 1 and script:
        sources = set(suite.sources)
        translated = [text for text in outputs if text not in sources]
        written = written_language(translated)
        if not translated or written == suite.source_language:
            return ANY_LANGUAGE
        if written:
            return _closest(written, languages)
        raise TransectError(
            f"{suite.name} has translations into {', '.join(fitting)}. Say which these outputs "
            f'are in, as in `langs="{suite.source_language or "en"}-{fitting[0]}"`.'
        )
    return fitting[0] if len(fitting) == 1 else ANY_LANGUAGE


def written_language(outputs: Sequence[str]) -> str | None:
    """The key of the language that most outputs are in, where there is enough to tell."""
    sample = outputs[:: max(1, len(outputs) // _SAMPLED_TEXTS)]
    return _language_of_script(outputs) or main_language(sample)


def has_language(languages: Sequence[str], code: str) -> bool:
    """Whether a suite with targets in these languages has some for this one."""
    return _closest(language_key(code), languages) in languages


def _same_language(first: str, second: str) -> bool:
    return canonical_code(first) == canonical_code(second)


def _closest(wanted: str, languages: Sequence[str]) -> str:
    """`de-at` may use `de`, and `pt` the only Portuguese there is."""
    if wanted in languages or wanted.startswith("zh"):
        return wanted
    bare = wanted.partition("-")[0]
    if bare in languages:
        return bare
    varieties = [code for code in languages if code.startswith(f"{wanted}-")]
    if len(varieties) > 1:
        raise TransectError(f"the suite has {' and '.join(varieties)}. Name one in `langs`.")
    return varieties[0] if varieties else wanted


def _language_of_script(outputs: Sequence[str]) -> str | None:
    language = _LANGUAGE_OF_SCRIPT.get(dominant_script(outputs) or "")
    if language != "zh":
        return language
    sample = "".join(outputs[:: max(1, len(outputs) // _SAMPLED_TEXTS)])
    characters = "".join(c for c in sample if script_of(c) == "Han")
    # GB 2312 holds the simplified characters and no others.
    others = characters.encode("gb2312", "replace").count(b"?")
    return _TRADITIONAL_CHINESE if others > _TRADITIONAL_SHARE * len(characters) else language


def _script(suite: Suite, language: str) -> str | None:
    targets = [item.targets[language] for item in suite.items if language in item.targets]
    return dominant_script([text for t in targets for text in (t.translation, *t.passed) if text])
