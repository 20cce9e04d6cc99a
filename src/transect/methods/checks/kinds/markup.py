"""HTML and XML tags, entities and Markdown that were lost, translated or malformed."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from transect.language.protected import CODE, ENTITY, TAG
from transect.screening.batch import Batch
from transect.screening.column import Column
from transect.screening.faults import Fault, Range, Severity, quoted

_VOID = frozenset({"br", "hr", "img", "input", "link", "meta", "wbr", "source", "col", "area"})
# These are tags even with no attribute and no closing tag. `<no name>` is text to translate.
_KNOWN = _VOID | {"a", "b", "i", "u", "p", "em", "strong", "span", "div", "li", "ul", "ol", "code"}
_OPTIONAL = ("br", "wbr", "q")
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:\\?"([^"]*?)\\?"|'([^']*)'|([^\s>]+))""")
# Their values are text for readers, or change with the language.
_TRANSLATED_ATTRIBUTES = frozenset(
    {"alt", "title", "placeholder", "label", "value", "content", "summary", "lang", "xml:lang"}
    | {"dir", "hreflang", "aria-label", "aria-description", "equiv-text", "disp", "example"}
)
_LINK_ATTRIBUTES = ("href", "src")
_WRECKED_TAG = re.compile(r"(?:[<＜]|&lt;)\s*/?\s*\w[^<>]{0,80}?(?:[>＞]|&gt;)|</?\w+|/\w+>")
_WRECKED_ENTITY = re.compile(r"& (?:amp|lt|gt|quot|nbsp|# ?\d+) ?;|&(?:amp|lt|gt|quot|nbsp) ;")
_TWICE_ESCAPED = re.compile(r"&amp;(?:amp|lt|gt|quot|nbsp|#\d+);")
_MARKDOWN = (
    ("link", "](", re.compile(r"\[[^\[\]\n]{0,500}\]\([^()\s]+(?: \"[^\"]*\")?\)")),
    ("bold", "**", re.compile(r"(?<![*A-Za-z])\*\*(?![\s*])[^*\n]{1,500}?(?<!\s)\*\*(?!\*)")),
    ("code", "`", CODE),
    ("heading", "# ", re.compile(r"^#{1,6} (?=\S)", re.MULTILINE)),
)
# After Chinese or Japanese text, and in some compounds, bold starts without a space.
_ANY_BOLD = re.compile(r"\*\*(?![\s*])[^*\n]{1,500}?(?<!\s)\*\*")


class _Tag(NamedTuple):
    name: str
    role: str
    """`open`, `close` or `empty`."""
    attributes: tuple[tuple[str, str], ...]
    text: str
    span: Range

    @property
    def key(self) -> tuple[object, ...]:
        return self.name, self.role, self.attributes


def find(batch: Batch, outputs: Column) -> Iterator[Fault]:
    sources = batch.sources
    for at in sources.containing("<") | outputs.containing("<"):
        if sources[at] and sources[at] != outputs[at]:
            wanted = sources.once(_tags, at)
            given = _tags(outputs, at, {tag.name for tag in wanted})
            yield from _compare_tags(at, wanted, given, outputs[at])
    for at in outputs.containing("&"):
        if sources[at]:
            yield from _compare_entities(at, sources[at], outputs[at])
    for noun, sign, pattern in _MARKDOWN:
        for at in sources.containing([sign]):
            yield from _compare_markdown(at, noun, pattern, sources[at], outputs[at])


def _tags(column: Column, at: int, names: Collection[str] = ()) -> list[_Tag]:
    matches = list(TAG.finditer(column[at]))
    closed = {match[2].lower() for match in matches if match[1]}.union(names)
    tags = []
    for match in matches:
        name = match[2].lower()
        attributes = [
            (m[1].lower(), m[2] or m[3] or m[4] or "") for m in _ATTRIBUTE.finditer(match[3])
        ]
        if name in closed or attributes or match[4] or (name in _KNOWN and not match[3].strip()):
            role = "empty" if match[4] or name in _VOID else "close" if match[1] else "open"
            fixed = sorted(each for each in attributes if each[0] not in _TRANSLATED_ATTRIBUTES)
            tags.append(_Tag(name, role, tuple(fixed), match[0], match.span()))
    return tags


def _compare_tags(
    at: int, wanted: Sequence[_Tag], given: Sequence[_Tag], output: str
) -> Iterator[Fault]:
    lost, new = _surplus(wanted, given), _surplus(given, wanted)
    misplaced = None if _misplaced(wanted) else _misplaced(given)
    if not lost and not new:
        if misplaced:
            message = f"The tag {quoted(misplaced.text)} is out of order."
            yield Fault(at, "markup", "error", message, (), [misplaced.span])
        return
    in_source, in_output = [tag.span for tag in lost], [tag.span for tag in new]
    if lost and not new:
        whole = {tag.span[0] for tag in given}
        in_output = [m.span() for m in _WRECKED_TAG.finditer(output) if m.start() not in whole][:1]
    if lost and in_output:
        message = f"The tag {quoted(lost[0].text)} became {quoted(output[slice(*in_output[0])])}."
    elif lost:
        message = f"The tag {quoted(lost[0].text)} is missing."
    else:
        message = f"The tag {quoted(new[0].text)} is not in the source."
    is_sound = not misplaced and _is_translators_choice(wanted, given, lost, new)
    severity: Severity = "warning" if is_sound else "error"
    yield Fault(at, "markup", severity, message, in_source, in_output)


def _surplus(these: Sequence[_Tag], those: Sequence[_Tag]) -> list[_Tag]:
    spare, surplus = Counter(tag.key for tag in those), []
    for tag in these:
        spare[tag.key] -= 1
        if spare[tag.key] < 0:
            surplus.append(tag)
    return surplus


def _misplaced(tags: Sequence[_Tag]) -> _Tag | None:
    """The first tag that keeps the text from being well nested."""
    unclosed: list[_Tag] = []
    for tag in tags:
        if tag.role == "open":
            unclosed.append(tag)
        elif tag.role == "close" and (not unclosed or unclosed.pop().name != tag.name):
            return tag
    return unclosed[0] if unclosed else None


def _is_translators_choice(
    wanted: Sequence[_Tag], given: Sequence[_Tag], lost: Sequence[_Tag], new: Sequence[_Tag]
) -> bool:
    """Other line breaks or quotation marks, added emphasis, or a localised link."""

    def without_targets(tags: Sequence[_Tag]) -> list[tuple[object, ...]]:
        return sorted(
            (
                tag.name,
                tag.role,
                [(k, "/" in v if k in _LINK_ATTRIBUTES else v) for k, v in tag.attributes],
            )
            for tag in tags
        )

    if all(tag.name in _OPTIONAL for tag in (*lost, *new)):
        return True
    if not lost:
        return bool(wanted) or not _misplaced(given)
    is_relinked = all("://" in tag.text for tag in (*lost, *new))
    return is_relinked and without_targets(lost) == without_targets(new)


def _compare_entities(at: int, source: str, output: str) -> Iterator[Fault]:
    for pattern, cause in ((_WRECKED_ENTITY, "is malformed"), (_TWICE_ESCAPED, "is escaped twice")):
        if (found := pattern.search(output)) and not pattern.search(source):
            message = f"The entity {quoted(found[0])} {cause}."
            yield Fault(at, "markup", "error", message, (), [found.span()])
            return
    entities = list(ENTITY.finditer(output))
    if entities and "<" not in source and not ENTITY.search(source):
        message = f"The output has the HTML entity {quoted(entities[0][0])}, in plain text."
        # Translators type a non-breaking space this way where they know that the text is HTML.
        is_meant = all(entity[0] in ("&nbsp;", "&#160;", "&shy;") for entity in entities)
        spans = [entity.span() for entity in entities]
        yield Fault(at, "markup", "warning" if is_meant else "error", message, (), spans)


def _compare_markdown(
    at: int, noun: str, pattern: re.Pattern[str], source: str, output: str
) -> Iterator[Fault]:
    wanted = list(pattern.finditer(source))
    given = list((_ANY_BOLD if noun == "bold" else pattern).finditer(output))
    if len(given) < len(wanted):
        kept = {match[0] for match in given}
        lost = [match for match in wanted if match[0] not in kept] or wanted
        message = f"The Markdown {noun} {quoted(lost[0][0])} is missing or malformed."
        # Some people type quotation marks as backticks, and "# " for "number".
        is_doubtful = (
            noun == "code" and (" " in lost[0][0] or lost[0][0].strip("`") in output)
        ) or source.startswith("# of ")
        severity: Severity = "warning" if is_doubtful else "error"
        yield Fault(at, "markup", severity, message, [match.span() for match in lost])
    elif noun in ("code", "link"):
        for match in wanted:
            fixed = match[0] if noun == "code" else match[0][match[0].rindex("](") :].split()[0]
            if fixed not in output and "://" not in fixed:  # the link check has web addresses
                changed = [other for other in given if other[0] not in source]
                what = "code" if noun == "code" else "link's target"
                message = f"The Markdown {what} {quoted(fixed.strip('`]()'))} was changed."
                severity = "warning" if " " in fixed else "error"
                spans = [other.span() for other in changed[:1]]
                yield Fault(at, "markup", severity, message, [match.span()], spans)
