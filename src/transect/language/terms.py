"""Finding terms in text, in their inflected forms and inside compounds."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache

import regex

from transect.corpus.terms import Term
from transect.language.codes import canonical_code

Span = tuple[int, int]

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:[+#]+(?!\w))?")
# Korean has spaces, but joins particles to its words.
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
_COMPOUNDING = frozenset("af da de et fi fo hu is lb nb nl nn no sv".split())  # noqa: SIM905
_LONG_ENDINGS = frozenset("az eu hy ka kk kn ml ta te tr uz".split())  # noqa: SIM905
_WITH_PREFIXES = frozenset("am ar he mt sw xh zu".split())  # noqa: SIM905
_SLAVIC = frozenset("be bg bs cs hr mk pl ru sk sl sr uk".split())  # noqa: SIM905
# A vowel that only some forms have: список, списка.
_FLEETING_VOWEL = regex.compile(r"(?<=\w{3})(?:[оеёь]|й)+(?=[кцнл]$)|(?<=\w{3})i?e(?=[kcl]$)")
_VOWEL = "[aeiouyáéíóúýěůąęаеёиоуыэюяіїєйь]"
_VOWELS = regex.compile(rf"(?<=\w{{3}}){_VOWEL}{{1,2}}$")
_CASES = regex.compile(rf"(?:{_VOWEL}{{1,2}}(?:м[иу]?|х|ві?|го|m[iau]?|c?h|[hg]o|[vw]i?|j)?)?")
_GENDER_AND_NUMBER = regex.compile("(?:[aeo]s?|s)?")
_ENDINGS = dict.fromkeys(_SLAVIC, _CASES) | dict.fromkeys(
    ("ca", "es", "gl", "pt"), _GENDER_AND_NUMBER
)
_IBERIAN_PLURALS = {"ões": "ão", "ães": "ão", "ens": "em", "ais": "al", "eis": "el"}
_LONGEST_ENDING = 3
_SHORTEST_PART = 4


class TermFinder:
    """Finds terms in one language. Letter case counts only in acronyms."""

    def __init__(self, language: str | None) -> None:
        self._code = canonical_code(language) if language else ""
        self._endings = _ENDINGS.get(self._code)

    @cached_property
    def stem(self) -> Callable[[str], str]:
        return cache(_stemmer(self._code))

    def index_key(self, word: str) -> str:
        """What every form of a word has, as far as `find_words` knows its forms."""
        word = word.casefold()
        return _unaccented(self.stem(word)[:_LONGEST_ENDING]) if self._endings else self.stem(word)

    def find(self, term: str, text: str, verbatim: bool = False) -> list[Span]:
        """Where a translation has the term, also as part of a longer word."""
        if verbatim or _UNSPACED.search(term) or not _words(term):
            return list(_literal(term, text, verbatim))
        found = list(self._phrases(_words(term), _words(text), within_words=True))
        if self._code in _COMPOUNDING and not found:
            return list(self._across_hyphens(term, text))
        return found or ([] if text.isascii() else list(_beside_unspaced(term, text)))

    def find_words(self, term: str, text: str, verbatim: bool = False) -> list[Span]:
        """Where a source has the term as words of its own."""
        if _UNSPACED.search(term) or not _words(term):
            return list(_literal(term, text, verbatim))
        if verbatim:
            inside = {at for _, start, end in _words(text) for at in range(start + 1, end)}
            whole = [span for span in _literal(term, text, True) if inside.isdisjoint(span)]
        else:
            whole = list(self._phrases(_words(term), _words(text), within_words=False))
        return whole or ([] if text.isascii() else list(_beside_unspaced(term, text)))

    def _phrases(self, wanted: "_Words", words: "_Words", within_words: bool) -> Iterator[Span]:
        for at in range(len(words) - len(wanted) + 1):
            for step, (word, _, _) in enumerate(wanted):
                if not self._is_form(word, words[at + step][0], within_words):
                    break
            else:
                yield words[at][1], words[at + len(wanted) - 1][2]

    def _is_form(self, wanted: str, word: str, within_words: bool) -> bool:
        if wanted.isupper() and len(wanted) > 1:
            return word.startswith(wanted) and (word == wanted or word[len(wanted) :].islower())
        wanted, word = (each.casefold().replace("ё", "е") for each in (wanted, word))
        if wanted == word:
            return True
        if self.stem(wanted) == self.stem(word) and self._differ_in_ending(wanted, word):
            return True
        if self._has_other_ending(wanted, word):
            return True
        if within_words and self._code in _COMPOUNDING:
            return self._is_in_compound(wanted, word)
        if not within_words or len(wanted) < _SHORTEST_PART:
            return False
        before, found, after = word.partition(wanted)
        if before and not (self._code in _WITH_PREFIXES and len(before) <= _LONGEST_ENDING):
            return False
        return bool(found) and (len(after) <= _LONGEST_ENDING or self._code in _LONG_ENDINGS)

    def _is_in_compound(self, wanted: str, word: str) -> bool:
        if len(wanted) < _SHORTEST_PART:  # only as the last part: Datentyp, but not Wort for Ort
            stem = self.stem(word)
            return len(wanted) > 2 and stem.endswith(wanted) and len(stem) > 2 * len(wanted)
        # A plural or a link can change the term's end: Baumhäuser, Schulbuch.
        stem, link = self.stem(wanted), wanted.removesuffix("e")
        is_last = len(stem) >= _SHORTEST_PART and self.stem(word).endswith(stem)
        return wanted in word or is_last or (len(link) > _SHORTEST_PART and word.startswith(link))

    def _differ_in_ending(self, wanted: str, word: str) -> bool:
        """A stemmer also joins a verb to its noun, which is another term."""
        if self._code in _COMPOUNDING | _LONG_ENDINGS | _WITH_PREFIXES | _SLAVIC:
            return True
        shared = max(len(wanted), len(word), _LONGEST_ENDING) - _LONGEST_ENDING
        return _unaccented(wanted[:shared]) == _unaccented(word[:shared])

    def _has_other_ending(self, wanted: str, word: str) -> bool:
        """Stemmers take the end of some nouns for a verb's ending: запись, but записями."""
        if self._endings is _GENDER_AND_NUMBER:  # a plural may move the accent: imagen, imágenes
            wanted, word = _unaccented(wanted), _unaccented(word)
            if _singular(word) == wanted != word:
                return True
        elif self._endings and word in (f"{wanted[:2]}{vowel}{wanted[2:-1]}" for vowel in "оеe"):
            return len(wanted) == _SHORTEST_PART  # окно, окон
        if not (self._endings and wanted[:_LONGEST_ENDING] == word[:_LONGEST_ENDING]):
            return False
        base = _without_fleeting_vowel(_VOWELS.sub("", wanted))
        return any(
            self._endings.fullmatch(word, cut) and _without_fleeting_vowel(word[:cut]) == base
            for cut in range(_SHORTEST_PART, len(word) + 1)
        )

    def _across_hyphens(self, term: str, text: str) -> Iterator[Span]:
        """`Kapazitäts-Einheit` is `Kapazitätseinheit`, and the other way round."""
        letters = "".join(word for word, _, _ in _words(term))
        if len(letters) > 2 * _SHORTEST_PART:
            pattern = "-?".join(map(regex.escape, letters))
            yield from (match.span() for match in regex.finditer(pattern, text, regex.IGNORECASE))


class Glossary:
    """Finds which of many terms a source has. A longer term hides the shorter ones inside it."""

    def __init__(self, terms: Sequence[Term], language: str | None) -> None:
        self._finder = TermFinder(language)
        self._by_start: dict[str, list[Term]] = {}
        for term in terms:
            first = _words(term.source)[0][0] if _words(term.source) else ""
            self._by_start.setdefault(self._key(first), []).append(term)

    def terms_in(self, source: str) -> list[Term]:
        keys = {"", *(self._key(word) for word, _, _ in _words(source))}
        if _UNSPACED.search(source):
            keys |= {
                *_UNSPACED.findall(source),
                *map(self._key, regex.findall(r"\p{Latin}+", source)),
            }
        found = [
            (span, term)
            for key in sorted(keys & self._by_start.keys())
            for term in self._by_start[key]
            for span in self._finder.find_words(term.source, source, term.verbatim)
        ]
        # Of two on the same words, the one that is spelt as they are wins.
        found.sort(key=lambda e: (e[0][0] - e[0][1], source[slice(*e[0])] != e[1].source))
        kept: list[tuple[Span, Term]] = []
        for (start, end), term in found:
            if not any(start < taken[1] and taken[0] < end for taken, _ in kept):
                kept.append(((start, end), term))
        return list(dict.fromkeys(term for _, term in sorted(kept, key=lambda each: each[0])))

    def _key(self, word: str) -> str:
        if word and _UNSPACED.match(word):
            return word[0]
        return self._finder.index_key(word)


_Words = Sequence[tuple[str, int, int]]


@lru_cache(maxsize=4096)
def _words(text: str) -> _Words:
    return [(match[0], *match.span()) for match in _WORD.finditer(text)]


def _literal(term: str, text: str, exact_case: bool) -> Iterator[Span]:
    pattern = r"\s*".join(map(regex.escape, term.split()))
    flags = 0 if exact_case else regex.IGNORECASE
    return (match.span() for match in regex.finditer(pattern, text, flags))


def _beside_unspaced(term: str, text: str) -> Iterator[Span]:
    """A Latin term in Chinese or Korean text has no spaces around it."""
    if _UNSPACED.search(text):
        for start, end in _literal(term, text, term.isupper()):
            if not regex.search(
                r"\p{Latin}", text[max(start - 1, 0) : start] + text[end : end + 1]
            ):
                yield start, end


def _without_fleeting_vowel(stem: str) -> str:
    return _FLEETING_VOWEL.sub("", stem)


def _unaccented(word: str) -> str:
    return word.translate(str.maketrans("áéíóúàèìòùâêô", "aeiouaeiouaeo"))


def _singular(word: str) -> str:
    """For Portuguese plurals that change the stem: botões, imagens, canais."""
    for plural, singular in _IBERIAN_PLURALS.items():
        if word.endswith(plural):
            return word.removesuffix(plural) + singular
    return word


def _stemmer(code: str) -> Callable[[str], str]:
    """Snowball's, or for other languages the word without its last vowels."""
    import Stemmer

    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(code).stemWord
    except KeyError:
        stem = lambda word: _VOWELS.sub("", word)  # noqa: E731
    if code == "es":  # luz, luces
        return lambda word: stem(word).replace("z", "c")
    if code in _SLAVIC:
        return lambda word: _without_fleeting_vowel(stem(word))
    return stem
