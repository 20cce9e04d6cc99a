"""Find rules that cannot be read, or could never do what they say."""

import hashlib
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from transect.cache import cache_directory
from transect.corpus.output import write_text
from transect.engine.rules import RuleNumber
from transect.engine.semantic.folders import built_in_pairs
from transect.engine.semantic.rulebase import RuleBase, Source
from transect.engine.semantic.statements import (
    IN_LONG_SENTENCE,
    OTHER_READINGS,
    PARTS_OF_SPEECH,
    READ_AS,
    REPAIR,
    Statement,
    is_word,
    word_key,
)
from transect.errors import InputError
from transect.language.parser_labels import ENGLISH_LABELS

_GIVEN_BY_THE_ENGINE = (
    *("+left", "+right", "+first", "+last", "+comma", "+long", IN_LONG_SENTENCE),
    *("+unknown", "+capital", "+title", "+joined", "+opening", "+closing", "$sound"),
    *OTHER_READINGS.values(),
    *PARTS_OF_SPEECH,
)
_COUNTED_FEATURE = re.compile(r"\+(digits|spelled)\d*")
_MOST_FAULTS_LISTED = 20
_MOST_RULES_ALWAYS_CHECKED = 2000


def require_sound_pair(base: RuleBase, folder: Path) -> None:
    """A large pair is checked once after each edit. A test holds the built-in ones to be sound."""
    trusted = built_in_pairs().values() if base.labels == ENGLISH_LABELS else ()
    sources = base.sources
    first = bisect_left(sources, True, key=lambda source: source.path.parent not in trusted)
    rules = [number for number in range(first, len(sources)) if not sources[number].line.statement]
    if len(rules) <= _MOST_RULES_ALWAYS_CHECKED:
        require_sound(base, rules)
        return
    written = (f"{source.level} {source.text}" for source in sources[: rules[-1] + 1])
    labels = (label for kind in base.labels for label in sorted(kind))
    digest = _digest("\n".join([*written, *base.slots, *base.defaults, *labels]))
    receipt = f"{_digest(str(folder.resolve()))}.checked"
    with suppress(OSError):
        if (cache_directory("rules") / receipt).read_bytes() == digest.encode():
            return
    require_sound(base, rules)
    with suppress(OSError, InputError):  # a cache that cannot be written only costs time
        write_text(cache_directory("rules") / receipt, digest)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


def require_sound(base: RuleBase, rules: Sequence[RuleNumber]) -> None:
    if found := list(islice(faults(base, rules), _MOST_FAULTS_LISTED)):
        first, *others = found
        cause = "\n".join([first.cause, *map(str, others)])
        raise InputError(first.path, cause, first.line, first.column)


def faults(base: RuleBase, rules: Sequence[RuleNumber]) -> Iterator[InputError]:
    """What these rules name and nothing gives. A line that cannot be read is raised at once."""
    statements, sources, labels = list(map(base.statement, rules)), base.sources, base.labels
    given = {*labels.tags, *_GIVEN_BY_THE_ENGINE, *(f"${name}" for name in base.defaults)}
    given.update(f":{relation}" for relation in labels.relations)
    given.update(f"+{feature}" for feature in labels.features)
    given.update(name for statement in statements for name in _names_given(statement))

    @cache
    def is_given(name: str) -> bool:
        if name in given or _COUNTED_FEATURE.fullmatch(name):
            return True
        written = f"{name[1:]}=" if name[0] == "$" else name
        mentions = (number for number, source in enumerate(sources) if written in source.text)
        return any(name in _names_given(base.statement(number)) for number in mentions)

    @cache
    def all_given() -> set[str]:
        return given.union(*(_names_given(base.statement(n)) for n in range(len(sources))))

    @cache
    def entries() -> set[str]:
        return {source.line.key for source in sources if source.line.kind == "entry"}

    for number, statement in zip(rules, statements, strict=True):
        source = sources[number]
        nodes = statement.pattern.walk()
        marks = [mark for node in nodes for test in node.tests for mark in test.marks]
        for name in (*(mark for mark in marks if not is_word(mark)), *_names_used(statement)):
            if not is_given(name):
                yield _fault(source, _never_given(name, all_given()), re.escape(name))
        for kind, slot, _, _ in statement.effects:
            if kind in ("place", "fill") and slot not in base.slots:
                cause = f"%order has no slot {slot!r}. It has: {' '.join(base.slots)}."
                yield _fault(source, cause, rf"(?<=>){slot}|{slot}\(")
        if source.level != REPAIR and f"${READ_AS}" in _names_given(statement):
            cause = f"{READ_AS} works only under %level {REPAIR}, in a rule that is no entry."
            yield _fault(source, cause, READ_AS)
        if source.line.kind == "rule":
            for key in (word_key(mark) for mark in marks if " " in mark):
                if key not in entries():
                    cause = f'"{key}" is several words, so it needs an entry of its own first.'
                    yield _fault(source, cause, re.escape(key))


def _names_given(statement: Statement) -> list[str]:
    return [
        f"${name}" if kind == "set" else name
        for kind, name, _, _ in statement.effects
        if kind in ("add", "relation", "set")
    ]


def _names_used(statement: Statement) -> list[str]:
    """By its right side."""
    effects = statement.effects
    pieces = [*(statement.translation or ()), *(p for effect in effects for p in effect.pieces)]
    removed = [effect.name for effect in effects if effect.kind == "remove"]
    return removed + [f"${piece.value}" for piece in pieces if piece.kind == "attribute"]


def _never_given(name: str, given: set[str]) -> str:
    from difflib import get_close_matches

    cause = {
        "@": f"no entry or rule gives a word the class {name}.",
        "$": f"no entry, rule or %default sets the attribute {name}.",
        "+": f"neither the parser nor a rule gives a word the feature {name}.",
        ":": f"neither the parser nor a rule gives a word the relation {name}.",
    }.get(name[0], f'the parser has no tag {name}. A word in capitals goes in quotes: "{name}".')
    alike = [each for each in given if each[0] == name[0] or each.isupper() == name.isupper()]
    close = get_close_matches(name, sorted(alike), 1, cutoff=0.7)
    return f"{cause} Did you mean {close[0]}?" if close else cause


def _fault(source: Source, cause: str, culprit: str) -> InputError:
    found = re.search(culprit, source.text, re.IGNORECASE)
    return InputError(source.path, cause, source.number, found.start() + 1 if found else 1)
