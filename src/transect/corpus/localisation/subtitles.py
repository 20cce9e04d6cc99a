"""SRT and WebVTT. Subtitle libraries give no lines, and drop a cue whose time is mistyped."""

import html
import re

from transect.corpus.code_marks import mark
from transect.corpus.localisation.units import ONLY_FORM, Catalogue, Cue, Text, Unit
from transect.corpus.text import read_text
from transect.errors import InputError

_TIME = r"(?:(\d{1,4}):)?(\d{1,3}):(\d{1,3})(?:[.,:](\d{1,3})\d*)?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
_STYLE = re.compile(r"</?([biu])>", re.IGNORECASE)
# Voices, classes, colours, karaoke times and positions, which translations need not keep.
_OTHER_TAG = re.compile(
    r"</?(?:v|c|lang|ruby|font|span)\b[^<>]*>|<rt>.*?</rt>|<[\d:.]+>|\{\\[^{}]*\}"
)


def read_subtitles(path: str) -> list[Catalogue]:
    lines = re.split("[\n\r]", read_text(path))
    is_vtt = lines[0].startswith("WEBVTT")
    timings = [index for index, line in enumerate(lines) if "-->" in line]
    if not timings and not is_vtt:
        raise InputError(
            path, "found no subtitle with times such as 00:01:02,000 --> 00:01:04,500."
        )
    units = []
    for index, following in (
        zip(timings, [*timings[1:], len(lines)], strict=True) if timings else ()
    ):
        if not (timing := _TIMING.fullmatch(lines[index])):
            raise InputError(path, "these times cannot be read.", index + 1)
        cue = Cue(_milliseconds(timing.groups()[:4]), _milliseconds(timing.groups()[4:]))
        block = [line.strip() for line in lines[index + 1 : following]]
        if is_vtt and "" in block:  # what follows is a note, a style or the next cue's name
            block = block[: block.index("")]
        elif block and following < len(lines) and block[-1].isdecimal():
            block.pop()
        text = _OTHER_TAG.sub("", " ".join(filter(None, block)))
        text = _STYLE.sub(lambda tag: mark(tag[0].lower()), text).strip()
        texts = {ONLY_FORM: Text(html.unescape(text) if is_vtt else text, index + 2)}
        units.append(Unit(timestamp(cue.start), index + 1, texts, cue=cue))
    return [Catalogue(path, units)]


def timestamp(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"


def _milliseconds(parts: tuple[str | None, ...]) -> int:
    hours, minutes, seconds = (int(part or 0) for part in parts[:3])
    return ((hours * 60 + minutes) * 60 + seconds) * 1000 + int((parts[3] or "").ljust(3, "0"))
