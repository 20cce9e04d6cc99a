"""Source text for any Apertium direction: NTREX, translated if need be, or program messages."""

import gettext
import random
import re
from pathlib import Path

from benchmarks.apertium import kept, run
from benchmarks.timing import data_folder
from transect.corpus.text import normalise, read_segments
from transect.language.codes import canonical_code

NTREX = {"en": "src.eng", "es": "ref.spa", "eu": "ref.eus"}
# The direction whose output serves as text in a language that NTREX's files here lack.
TRANSLATED_BY = {
    "an": "spa-arg",
    "ca": "spa-cat",
    "eo": "en-eo",
    "fr": "es-fr",
    "frp": "fra-frp",
    "gl": "es-gl",
    "hbs": "eng-hbs",
    "it": "spa-ita",
    "oc": "es-oc",
    "pt": "es-pt",
    "sl": "hbs-slv",
    "szl": "pol-szl",
    "ur": "hin-urd",
}
LOCALES = {"nno": "nn", "nob": "nb", "ind": "id", "zlm": "ms", "Cyrl": "mk"}
_SENTENCE_END = re.compile(r"(?<=[.?!]) (?=[A-Z¿])")


def source_text(direction, count, skip=0):
    """Up to `count` segments in the direction's source language, and where they come from."""
    code = direction.removeprefix("eco-").split("-")[0]
    language = LOCALES.get(code) or canonical_code(code)
    if language in NTREX:
        path = data_folder() / "ntrex" / f"newstest2019-{NTREX[language]}.txt"
        return read_segments(path)[skip : skip + count], "NTREX"
    if language in TRANSLATED_BY:
        command = ["apertium", "-u", TRANSLATED_BY[language]]
        originals, origin = source_text(command[-1], count, skip)
        text, origin = "\n\n".join(originals), origin.removesuffix(", translated")
        translated = kept((command, text), lambda: run(command, text))
        return [normalise(line) for line in translated.split("\n\n")], f"{origin}, translated"
    return program_messages(language)[: skip + count][-count:], "program messages"


def written_lines(language):
    """All the text that we have in English, Basque, Spanish or French, longest kinds first.

    The Spanish after NTREX is WMT24's, by people and systems. Apertium puts that into French.
    """
    data = data_folder()
    if language == "fr":
        command, text = ["apertium", "-u", "es-fr"], "\n\n".join(written_lines("es"))
        return normalise(kept((command, text), lambda: run(command, text))).split("\n\n")
    lines, _ = source_text(f"{language}-", 1997)
    if language == "es":
        names = ["reference", *(f"systems/{s}" for s in ("GPT-4", "ONLINE-B", "Aya23", "IKUN"))]
        files = (read_segments(data / f"wmt24/en-es/{name}.txt") for name in names)
        return lines + [s for file in files for line in file for s in _SENTENCE_END.split(line)]
    if language == "eu":
        return lines + read_segments(data / "tatoeba-eng-eus/test.eus") + program_messages("eu")
    for path in sorted(data.glob("wmt22/txt/[rs]*/*.en")):
        lines += read_segments(path)
    for path in sorted(data.glob("ud/UD_English-*/*.conllu")):
        lines += [line[9:] for line in read_segments(path) if line.startswith("# text = ")]
    return lines + [row.split("\t")[0] for row in read_segments(data / "tatoeba-eng-zho/train.tsv")]


def program_messages(language):
    """Sentences from the translations that Debian's programs come with."""
    sentences = set()
    for path in Path("/usr/share/locale", language, "LC_MESSAGES").glob("*.mo"):
        with path.open("rb") as file:
            try:
                messages = gettext.GNUTranslations(file)._catalog
            except (ValueError, LookupError):
                continue
        for key, message in messages.items():
            words = message.split()
            if key and 6 <= len(words) <= 60 and "--" not in message:
                sentences.add(normalise(" ".join(words)))
    return random.Random(0).sample(sorted(sentences), len(sentences))
