"""Find a sentence's words, and tell content words from function words."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, takewhile
from typing import TYPE_CHECKING, NamedTuple

import regex

from transect.errors import TransectError
from transect.language.codes import language_name
from transect.language.scripts import dominant_script
from transect.language.segmenting import mecab, word_segmenter
from transect.language.words import WORD

if TYPE_CHECKING:
    from transect.engine.rules import Lexicon
    from transect.language.parser import Parser


class Word(NamedTuple):
    start: int
    end: int
    is_content: bool


@dataclass(frozen=True)
class WordFinder:
    basis: str
    """How content words are told from others, for the study's record."""
    find: Callable[[Sequence[str]], list[list[Word]]]


_ADDRESS = r"(?:https?://|www\.|[@#])\S+|[\w.+-]{1,64}@\w\S*"
_WORD = regex.compile(rf"{_ADDRESS}|{WORD.pattern}")
# An elided article and a possessive are words of their own, and stay on the page.
_CLITICS = regex.compile(
    r"(?:(?:[cdjlmnst]|qu|\p{L}+qu|un|[a-z]{1,3}ll|quest)['’](?=[haeiouyàâéèêîíòóôœú]))?"
    r"(.+?)(?:['’]s)?",
    regex.IGNORECASE,
)
# Nobody would type a soft hyphen, so a word with one is never blanked.
_NOT_A_WORD = regex.compile(r"[^\p{L}\p{M}'’·\u200c\u200d-]|^[\p{Lu}\p{Ll}]$")
_HAS_LETTER = regex.compile(r"[\p{L}\p{N}]")

_OPEN_UNIVERSAL = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}
_OPEN_APERTIUM = {"n", "np", "vblex", "v", "adj", "adv"}
_LIGHT_VERBS = {"be", "have", "do", "是", "有", "没有", "する", "ある", "いる", "なる"}
_OPEN_JIEBA = ("n", "v", "a", "b", "i", "j", "l", "s", "t", "eng")
_OPEN_IPADIC = regex.compile(r"(?:名詞|動詞|形容詞|副詞),(?!非自立|接尾|代名詞|数|特殊)")
_UNSPACED_SCRIPTS = {"Thai", "Lao", "Khmer", "Myanmar", "Tibetan"}
_COUNTED_SENTENCES, _SENTENCES_TO_GUESS_FROM, _WORDS_TO_CONTRADICT = 20_000, 300, 50
_FUNCTION_WORDS_SHARE, _MOST_FUNCTION_WORDS = 0.4, 150


def spans(text: str, language: str) -> list[tuple[int, int]]:
    """The start and end of each word. Korean keeps its spaces, which readers go by."""
    if language in ("zh", "ja") and (segment := word_segmenter(language)):
        found = _locate(text, segment(text))
        return [(start, end) for start, end in found if _HAS_LETTER.search(text, start, end)]
    words = (_CLITICS.fullmatch(text, *word.span()) or word for word in _WORD.finditer(text))
    return [word.span(word.lastindex or 0) for word in words]


def count_words(texts: Sequence[str], language: str) -> Counter[str]:
    """Case-folded words in an even sample of the texts."""
    text = "\n".join(texts[:: 1 + len(texts) // _COUNTED_SENTENCES]).casefold()
    segment = word_segmenter(language) if language in ("zh", "ja") else None
    pieces = (p for line in text.split("\n") for p in segment(line)) if segment else text.split()
    counts: Counter[str] = Counter()
    for piece, count in Counter(pieces).items():
        for start, end in [(0, len(piece))] if piece.isalpha() else spans(piece, ""):
            counts[piece[start:end]] += count
    return counts


def guess_language(texts: Sequence[str]) -> str:
    """By script, or by a stop list that covers a third of the words or stands out. Else empty."""
    by_script = {"Han": "zh", "Japanese": "ja", "Hangul": "ko"}
    if language := by_script.get(dominant_script(texts) or ""):
        return language
    covered, total = _stop_words_met(texts, "")
    (language, most), (_, second) = covered.most_common(2)
    # Arabic and Basque write most of their grammar inside words, so their lists cover less.
    stands_out = 7 * most > total and most >= 2 * second
    return language if 3 * most > total or stands_out else ""


def require_language(references: Sequence[str], language: str) -> None:
    """Swapped files, or a pair of the other direction, would have articles blanked."""
    guessed = guess_language(references)
    if guessed in ("", language):
        return
    covered, total = _stop_words_met(references, guessed)
    # A language with no list of its own may pass for its neighbour.
    is_comparable = total >= _WORDS_TO_CONTRADICT and language in covered
    if is_comparable and 2 * covered[language] < covered[guessed]:
        raise TransectError(
            f"the references should be {language_name(language)}, but look like "
            f"{language_name(guessed)}. Are -s and -r swapped?\n"
            "If they are right, name the words never to blank with `stop_words`."
        )


def _stop_words_met(texts: Sequence[str], language: str) -> tuple[Counter[str], int]:
    """How many of a sample's words are on each language's list, and how many words it has."""
    import stopwordsiso

    counts = count_words(texts[:: 1 + len(texts) // _SENTENCES_TO_GUESS_FROM], language)
    covered = {
        code: sum(counts[word] for word in stopwordsiso.stopwords(code))
        for code in sorted(stopwordsiso.langs(), reverse=True)
    }
    return Counter(covered), counts.total()


def require_word_boundaries(texts: Sequence[str]) -> None:
    script, sample = dominant_script(texts), " ".join(texts[:200])
    if script in _UNSPACED_SCRIPTS and len(sample) > 10 * len(sample.split()):
        raise TransectError(
            f"Transect cannot cut {script} into words. Give references with a space between words."
        )


def default_stop_words(texts: Sequence[str], language: str) -> tuple[str, Set[str]]:
    """Where they come from, and the words. With no list, the text's commonest words serve."""
    import stopwordsiso

    if language == "en":  # stopwords-iso's English list has hundreds of content words
        from spacy.lang.en.stop_words import STOP_WORDS

        negated = {f"{word}n't" for word in STOP_WORDS} | {"can't", "won't"}
        return "spaCy's stop words (en)", STOP_WORDS | negated
    if language and stopwordsiso.has_lang(language):
        return f"the stop words of stopwords-iso ({language})", stopwordsiso.stopwords(language)
    counts = count_words(texts, language)
    ranked = [entry for entry in counts.most_common(_MOST_FUNCTION_WORDS) if entry[1] > 1]
    limit = _FUNCTION_WORDS_SHARE * counts.total()
    within = takewhile(lambda total: total <= limit, accumulate(count for _, count in ranked))
    common = {word for word, _ in ranked[: len(list(within))]}
    return f"the references' {len(common)} commonest words as stop words", common


def by_stop_words(language: str, basis: str, stop_words: Set[str]) -> WordFinder:
    return WordFinder(basis, partial(_each_word, language, _outside(stop_words)))


def by_analyser(language: str, name: str, lexicon: "Lexicon", stop_words: Set[str]) -> WordFinder:
    """A word with any closed-class reading is left alone. Stop words decide what is unknown."""
    is_outside = _outside(stop_words)

    def is_content(word: str) -> bool:
        classes = {analysis.tags[0] for analysis in lexicon.analyse(word) if analysis.tags}
        if not classes or "adv" in classes:  # `adv` also holds words such as "not"
            return classes <= _OPEN_APERTIUM and is_outside(word)
        return classes <= _OPEN_APERTIUM

    basis = f"parts of speech from the analyser of {name}"
    return WordFinder(basis, partial(_each_word, language, is_content))


def by_parser(language: str, parser: "Parser") -> WordFinder:
    def find(texts: Sequence[str]) -> list[list[Word]]:
        found = []
        for text, parse in zip(texts, parser.parse(texts), strict=True):
            tokens = [token for sentence in parse for token in sentence]
            is_open = (t.pos in _OPEN_UNIVERSAL and t.lemma not in _LIGHT_VERBS for t in tokens)
            found.append(_tagged(text, language, [token.form for token in tokens], is_open))
        return found

    return WordFinder(f"parts of speech from {parser.name}", find)


def by_segmenter(language: str) -> WordFinder:
    """For Chinese and Japanese, whose segmenters also give parts of speech."""

    def chinese(text: str) -> list[Word]:
        import rjieba

        tagged = [(form, tag) for form, tag in rjieba.tag(text) if form.strip()]
        is_open = (tag.startswith(_OPEN_JIEBA) and form not in _LIGHT_VERBS for form, tag in tagged)
        return _tagged(text, language, [form for form, _ in tagged], is_open)

    def japanese(text: str) -> list[Word]:
        node, forms, is_open = mecab("ja").parseToNode(text.replace("\0", " ")), [], []
        while node := node.next:
            if node.surface.strip():
                forms.append(node.surface)
                is_light = node.feature.split(",")[6] in _LIGHT_VERBS
                is_open.append(bool(_OPEN_IPADIC.match(node.feature)) and not is_light)
        return _tagged(text, language, forms, is_open)

    name, tag = ("Jieba", chinese) if language == "zh" else ("MeCab with IPADIC", japanese)
    return WordFinder(f"parts of speech from {name}", lambda texts: list(map(tag, texts)))


def _outside(stop_words: Set[str]) -> Callable[[str], bool]:
    def folded(word: str) -> str:
        return word.casefold().replace("’", "'")

    listed = set(map(folded, stop_words))
    return lambda word: folded(word) not in listed


def _each_word(
    language: str, is_content: Callable[[str], bool], texts: Sequence[str]
) -> list[list[Word]]:
    return [
        [
            Word(start, end, not _NOT_A_WORD.search(word := text[start:end]) and is_content(word))
            for start, end in spans(text, language)
        ]
        for text in texts
    ]


def _tagged(text: str, language: str, forms: Sequence[str], is_open: Iterable[bool]) -> list[Word]:
    """Our words are a reader's, so `well-known` is one gap however the tagger cuts it."""
    located = zip(_locate(text, forms), is_open, strict=True)
    content = {at for (start, end), is_content in located if is_content for at in range(start, end)}
    return [
        Word(a, b, not content.isdisjoint(range(a, b)) and not _NOT_A_WORD.search(text[a:b]))
        for a, b in spans(text, language)
    ]


def _locate(text: str, forms: Iterable[str]) -> Iterator[tuple[int, int]]:
    end = 0
    for form in forms:
        start = text.index(form, end)
        end = start + len(form)
        yield start, end
