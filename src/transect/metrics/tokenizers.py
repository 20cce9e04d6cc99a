"""The tokenisers. Those that sacreBLEU also has give the same tokens under the same name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from transect.errors import TransectError
from transect.language import segmenting
from transect.language.codes import canonical_code
from transect.language.scripts import dominant_script
from transect.metrics.kernels.splitting import ALONE, DASH, DIGIT, STOP
from transect.metrics.tokens import Roles, Words, role_table, split_words

SENTENCEPIECE = "spm:"

_MTEVAL_ROLES = (
    (ALONE, list(b'!"#$%&()*+/:;<=>?@[\\]^_`{|}~')),
    (STOP, list(b".,")),
    (DASH, list(b"-")),
    (DIGIT, list(b"0123456789")),
)
# sacreBLEU's ranges in effect. The first stands where it meant U+20000 to U+2A6D6.
_CHINESE_RANGES = (
    (0x2001, 0x2A6D), (0x2E80, 0x2FDF), (0x2FF0, 0x303F), (0x3100, 0x312F), (0x31A0, 0x31EF),
    (0x3200, 0x4DB5), (0x4E00, 0x9FBB), (0xF900, 0xFA2D), (0xFA30, 0xFA6A), (0xFA70, 0xFAD9),
    (0xFE10, 0xFE1F), (0xFE30, 0xFE4F), (0xFF00, 0xFFEF),
)  # fmt: skip
_MTEVAL_REPLACEMENTS = (
    ("<skipped>", ""), ("-\n", ""), ("&quot;", '"'), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"),
)  # fmt: skip

# Characters are the default wherever words need an extra, so that a score never depends on what
# happens to be installed.
_BY_LANGUAGE = {"zh": "zh"} | dict.fromkeys(
    ("ja", "ko", "th", "lo", "km", "my", "bo", "dz"), "char"
)
_BY_SCRIPT = {"Han": "zh"} | dict.fromkeys(
    ("Japanese", "Hangul", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"), "char"
)


@cache
def space_roles() -> Roles:
    return role_table()


@cache
def _character_roles() -> Roles:
    return role_table(ALONE)


@cache
def _mteval_roles() -> Roles:
    return role_table(0, *_MTEVAL_ROLES)


@cache
def _chinese_roles() -> Roles:
    chinese = ((ALONE, range(first, last + 1)) for first, last in _CHINESE_RANGES)
    return role_table(0, *_MTEVAL_ROLES, *chinese)


@cache
def _international_roles() -> Roles:
    import regex

    planes = "".join(map(chr, range(0x20000)))  # no later one has any of these classes
    classes = ((ALONE, r"\p{S}"), (STOP, r"\p{P}"), (DIGIT, r"\p{N}"))
    return role_table(0, *((r, list(map(ord, regex.findall(c, planes)))) for r, c in classes))


def _unescape(segment: str) -> str:
    if "&" in segment or "<" in segment or "\n" in segment:
        segment = segment.rstrip()
        for old, new in _MTEVAL_REPLACEMENTS:
            segment = segment.replace(old, new)
    return segment


def _spaced(segmenter: segmenting.Segmenter, segment: str) -> str:
    return " ".join(segmenter(segment))


@dataclass(frozen=True)
class Tokenizer:
    """Works in two steps, so that the slow one is done only once for the references."""

    name: str
    roles: Callable[[], Roles]
    rewrite: Callable[[str], str] | None = None
    padded: bool = False
    needs_no_spaces: bool = False
    """Whether it finds tokens in scripts that do not put spaces between words."""

    @property
    def signature(self) -> str:
        if self.name.endswith("-mecab"):
            dictionary = "IPA" if self.name == "ja-mecab" else "KO"
            return f"{self.name}-{segmenting.mecab(self.name[:2]).version()}-{dictionary}"
        return self.name

    def prepare(self, segments: Sequence[str]) -> Sequence[str]:
        return list(map(self.rewrite, segments)) if self.rewrite else segments

    def split(self, prepared: Sequence[str], fold_ascii: bool = False) -> Words:
        return split_words(prepared, self.roles(), padded=self.padded, fold_ascii=fold_ascii)

    def __call__(self, segments: Sequence[str]) -> Words:
        return self.split(self.prepare(segments))


def _by_segmenter(name: str, segmenter: segmenting.Segmenter) -> Tokenizer:
    return Tokenizer(name, space_roles, partial(_spaced, segmenter), needs_no_spaces=True)


TOKENIZERS = {
    tokenizer.name: tokenizer
    for tokenizer in (
        Tokenizer("13a", _mteval_roles, _unescape, padded=True),
        Tokenizer("intl", _international_roles),
        Tokenizer("char", _character_roles, needs_no_spaces=True),
        Tokenizer("zh", _chinese_roles, str.strip, needs_no_spaces=True),
        Tokenizer("none", space_roles),
        _by_segmenter("zh-words", segmenting.chinese_words),
        _by_segmenter("ja-mecab", segmenting.japanese_words),
        _by_segmenter("ko-mecab", segmenting.korean_words),
    )
}


def _sentencepiece(path: str) -> Tokenizer:
    """For spBLEU. It carries the model, so that a worker on another machine needs no file."""
    from transect.language.subwords import Pieces, read_sentencepiece

    model, digest = read_sentencepiece(path)
    return _by_segmenter(f"{SENTENCEPIECE}{digest}", Pieces(model))


def choose_tokenizer(
    name: str | None, language: str | None, references: Sequence[Sequence[str]]
) -> Tokenizer:
    """The one named, or else the one for the language, or else for the references' script."""
    if name is None:
        name = _BY_LANGUAGE.get(canonical_code(language)) if language else None
    if name is None:
        scripts = (dominant_script(reference) for reference in references)
        name = _BY_SCRIPT.get(next(filter(None, scripts), ""), "13a")
    if name.startswith(SENTENCEPIECE):
        return _sentencepiece(name.removeprefix(SENTENCEPIECE))
    if name not in TOKENIZERS:
        choices = ", ".join([*TOKENIZERS, f"{SENTENCEPIECE}FILE"])
        raise TransectError(f"unknown tokeniser {name!r}. Choose from {choices}.")
    return TOKENIZERS[name]
