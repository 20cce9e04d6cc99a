"""Signs that an output is no whole translation, though it may have the word sought."""

import re
from collections.abc import Iterable, Set
from itertools import pairwise

from transect.methods.suites.items import Item

_STUTTER = re.compile(r"\b([^\W\d_]+) \1 \1\b")
# Three letters before the stop keep "Dr. Lee" in one sentence.
_END_INSIDE = re.compile(r"(?:\w{3}|[가-힣])[.!?]\s+\w[^.!?]*$|[。！？]\w[^。！？.!?]*$")
_LOWERCASE_WORD = re.compile(r"(?<![A-Za-zÀ-ÿ])[a-z]{3,}(?![A-Za-zÀ-ÿ])")
# A Korean word is known by its first syllable, whatever its ending.
_WORD_OR_CHARACTER = re.compile(r"[一-鿿]|\b[가-힣]|[^\W一-鿿가-힣]+")
# Moving one phrase makes three new pairs of neighbours.
_PAIRS_OF_ONE_MOVE = 3
_MOST_NEW_PAIRS = 0.6

# What no sentence of the language has, such as a small word with nothing to lean on.
_JUMBLED = {
    "de": r"(?i)\b(eine[mnrs]?|des|vom|zu[mr]|[ia]m|meine[mnr]?|von)\s+"
    r"(von|und|als|wurde|ist|war)\b|\b(de[mnrs]|die|das|eine[mnrs]?|vom|von|und|als|mein)\W*$"
    r"|(?-i:^[a-zäöü].*[A-ZÄÖÜ]|\w (Der|Die|Das|Ein|Er|Es|Ich|Wir)\b)",
    "es": r"(?i)\b(el|l[oa]s|una?|al|del|mis?|sus?)\W+(el|la|l[oa]s|una?|al|del|por|y|en|con|fue"
    r"|es)\b|\b(el|la|l[oa]s|una?|al?|del?|mi|su|por|con|en|y|que)\W*$|(?-i:^[a-záéíóú].*[A-ZÁÉ])",
    "zh": r"^\W*[的了吗们地得着过吧呢子]|[被把比从给向和与很这那让]\W*$|的[的了]|[被把比][的了]"
    r"|，\W*$",
    "ko": r"[^다요까니라죠네오자어아지야해줘\W]\W*$|\w(?<![보바마])다\.?\s+\w|보다\W*$"
    r"|^(것|수 |줄 |때|뿐|않|후|중 |채 |없이|만큼)|(?<![지는도진])\s않|(?<!\w)수 (?![있없밖])"
    r"|(의|(?<!\w)[그저내새한이]) \w*[^\W이][었았했]다|[를을] (있|없)다"
    r"|(의|(?<!\w)[그이제저]) \w+습니다|(?<!\w)(그|이|제) (그는|그녀는|나는|우리는|더) ",
}


def stutters(output: str) -> bool:
    return _STUTTER.search(output) is not None


def is_scattered(output: str) -> bool:
    """A sentence ends inside it, and none at its end."""
    return _END_INSIDE.search(output) is not None


def is_jumbled(output: str, model: str, language: str) -> bool:
    """Its order is not the language's, or is too far from the model translation's to trust."""
    if language in _JUMBLED and re.search(_JUMBLED[language], output):
        return True
    words, wanted = (_WORD_OR_CHARACTER.findall(text.lower()) for text in (output, model))
    if sorted(words) == sorted(wanted):
        return words != wanted
    shared = set(words) & set(wanted)
    pairs, wanted_pairs = (
        set(pairwise(["", *filter(shared.__contains__, each), ""])) for each in (words, wanted)
    )
    return len(pairs - wanted_pairs) > max(_PAIRS_OF_ONE_MOVE, _MOST_NEW_PAIRS * len(pairs))


def plain_words(texts: Iterable[str]) -> set[str]:
    """Their words in unaccented Latin letters: those that could be English."""
    return set(_LOWERCASE_WORD.findall(" ".join(texts).lower()))


def keeps_words(item: Item, output: str, allowed: Set[str]) -> bool:
    """It has a lowercase word of the source that the question names, or any two.

    One alone may be a word of both languages. Names, and German nouns, have capitals.
    """
    kept = set(_LOWERCASE_WORD.findall(output)) - allowed
    kept = kept and kept.intersection(_LOWERCASE_WORD.findall(item.source))
    return len(kept) > 1 or bool(kept and kept & plain_words([item.question]))
