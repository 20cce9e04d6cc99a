"""The data behind a page's segment browser."""

import base64
import gzip
import json
import os
from collections.abc import Iterable, Sequence
from typing import Any

from transect.language.codes import html_language
from transect.language.scripts import dominant_script
from transect.report.html_text import TextWriter
from transect.report.segments import Annotation, Selection, Texts

# Browsers pick the regional forms of Han characters by language.
_LANGUAGE_OF_SCRIPT = {"Han": "zh", "Japanese": "ja", "Hangul": "ko"}
# Larger data is packed: systems' outputs are so alike that it shrinks to a quarter.
_PLAIN_BYTES = 1 << 20


def browser_data(texts: Sequence[Texts], write: TextWriter) -> str:
    """Call it last, when `write` has seen every link."""
    packed = [_texts(each, write) for each in texts]
    data = {"texts": packed, "selections": [_selection(s, texts) for s in write.selections]}
    encoded = json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=list).encode()
    if len(encoded) < _PLAIN_BYTES:
        kind, content = "application/json", encoded.decode().replace("<", "\\u003c")
    else:
        kind = "application/gzip"
        content = base64.b64encode(gzip.compress(encoded, compresslevel=2, mtime=0)).decode()
    return f'<script type="{kind}" id="segment-data">{content}</script>'


def _texts(texts: Texts, write: TextWriter) -> dict[str, Any]:
    systems = list(texts.outputs)
    targets = next(iter([*texts.references.values(), *texts.outputs.values()]), ())
    return {
        "name": texts.name,
        "systems": systems,
        "length": len(texts.sources or targets),
        "sources": texts.sources and list(texts.sources),
        "references": [(label, list(each)) for label, each in texts.references.items()],
        "outputs": list(map(_without_repeats, zip(*texts.outputs.values(), strict=True))),
        "labels": texts.labels and list(texts.labels),
        "languages": list(map(_language, texts.languages, (texts.sources or (), targets))),
        "scores": [
            {
                "name": each.label,
                "sign": 1 if each.higher_is_better else -1,
                "decimals": each.decimals,
                "values": [each.by_system.get(system) for system in systems],
            }
            for each in texts.scores
        ],
        "annotations": _annotations(texts.annotations, texts),
        "menu": list(map(write.number, texts.selections)),
    }


def _selection(selection: Selection, texts: Sequence[Texts]) -> dict[str, Any]:
    place = [each.name for each in texts].index(selection.texts)
    optional = {
        "words": list(selection.words),
        "annotations": _annotations(selection.annotations, texts[place]),
        "listing": selection.listing,
        "order": selection.order,
    }
    return {
        "label": selection.label,
        "texts": place,
        "segments": list(map(int, selection.segments)),
        **{key: value for key, value in optional.items() if value},
    }


def _annotations(annotations: Iterable[Annotation], texts: Texts) -> list[Any]:
    return [
        (a.segment, a.system, a.text, a.tone, list(a.in_source), list(a.in_output), _edit(a, texts))
        for a in annotations
    ]


def _edit(note: Annotation, texts: Texts) -> tuple[int, int, str] | None:
    """An alternative as the span of the output that it replaces, and with what: far smaller."""
    if note.alternative is None or note.system is None:
        return None
    output, other = texts.outputs[note.system][note.segment - 1], note.alternative
    start = len(os.path.commonprefix([output, other]))  # noqa: RUF071
    tail = len(os.path.commonprefix([output[start:][::-1], other[start:][::-1]]))  # noqa: RUF071
    return start, len(output) - tail, other[start : len(other) - tail]


def _without_repeats(outputs: Sequence[str]) -> list[str | int]:
    """An output that repeats an earlier system's is stored as that system's number."""
    first: dict[str, int] = {}
    return [
        output if (seen := first.setdefault(output, index)) == index else seen
        for index, output in enumerate(outputs)
    ]


def _language(code: str | None, texts: Sequence[str]) -> str:
    if code:
        return html_language(code)
    return _LANGUAGE_OF_SCRIPT.get(dominant_script(texts) or "", "")
