"""Source text for any Apertium direction: NTREX, translated if need be, or program messages."""

import gettext
import random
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
    """All the text that people wrote that we have in English or Basque, longest kinds first."""
    data = data_folder()
    lines, _ = source_text(f"{language}-", 1997)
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
