"""Cross two triples of Debian's pairs, and compare the results with the released third pairs.

The second triple needs the unpacked sources of apertium-es-pt, apertium-es-gl and apertium-pt-gl
(`apt-get source`), in the folder given as the argument.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import transect
from benchmarks.timing import TRANSECT, data_folder, time_process
from transect.authoring.dictionaries.expansion import Expander
from transect.corpus.text import read_segments
from transect.engine.shallow.sources.dix import read_dictionary
from transect.engine.shallow.sources.variants import Build

MODES = Path("/usr/share/apertium/modes")


def word_pairs(path, reverse=False, fallbacks=True):
    """Lemma and part of speech on both sides."""
    return {
        (source.lemma, source.pos, target.lemma, target.pos)
        for source, target, entry in Expander(read_dictionary(path), Build(reverse)).links()
        if fallbacks or "fallback" not in entry.attributes.get("c", "")
    }


def precision_and_recall(crossed, released, **options):
    ours, theirs = (
        word_pairs(crossed, **options),
        word_pairs(released, options.get("reverse", False)),
    )
    return len(ours & theirs) / len(ours), len(ours & theirs) / len(theirs)


def translate_with(dictionary, direction, lines, folder):
    """By Apertium itself, with the installed pair's other stages: without marks, and with them."""
    compiled = folder / f"{direction}.autobil.bin"
    subprocess.run(["lt-comp", "lr", dictionary, compiled], check=True, capture_output=True)
    words = (MODES / f"{direction}.mode").read_text().split()
    (folder / "modes").mkdir(exist_ok=True)
    mode = " ".join(f"'{compiled}'" if ".autobil.bin" in word else word for word in words)
    (folder / "modes" / f"{direction}.mode").write_text(mode + "\n")
    return [apertium(direction, lines, "-d", folder, *option) for option in (["-u"], [])]


def apertium(direction, lines, *options):
    text = "\n".join(lines) + "\n"
    command = ["apertium", *options, direction]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    return done.stdout.split("\n")[:-1]


def chrf(outputs, references):
    from sacrebleu import corpus_chrf

    return corpus_chrf(outputs, [references]).score


def count_marks(lines):
    return sum(line.count("#") + line.count("@") for line in lines)


def basque_english(data):
    """The two dictionaries to cross, and the released one."""
    names = ("eu-es", "eng-spa", "eu-en")
    return [data / "apertium" / f"apertium-{n}" / f"apertium-{n}.{n}.dix" for n in names]


def ntrex(data):
    names = ("newstest2019-ref.eus.txt", "newstest2019-src.eng.txt")
    return [read_segments(data / "ntrex" / name) for name in names]


def print_costs(first, second, langs, folder):
    command = [TRANSECT, "pair", "cross", first, second, "--langs", langs]
    command += ["-o", folder / "timed.dix", "--overwrite"]
    cache = {"TRANSECT_CACHE": tempfile.mkdtemp(dir=folder)}
    cold, warm = time_process(command, repeats=1, env=cache), time_process(command, env=cache)
    print(f"{langs}: {cold.cpu:.1f} CPU s the first time, {warm.cpu:.1f} s after that")


def first_triple(data, folder):
    first, second, released = basque_english(data)
    basque, english = ntrex(data)
    print_costs(first, second, "eu-en", folder)
    settings = {
        "default": {},
        "authors' cross model": {"model": released.parent / "dev" / "cross-model-eu-es-en.xml"},
    }
    print(f"{'':24} precision  recall  chrF   marks")
    for name, options in settings.items():
        crossed = folder / "eu-en.dix"
        transect.cross_dictionaries(first, second, "eu-en", crossed, overwrite=True, **options)
        precision, recall = precision_and_recall(crossed, released, fallbacks=False)
        plain, marked = translate_with(crossed, "eu-en", basque, folder)
        scores = f"{precision:.3f}      {recall:.3f}   {chrf(plain, english):.2f}"
        print(f"{name:24} {scores}  {count_marks(marked)}")
        if not options:
            print(
                "  with fallbacks         {:.3f}      {:.3f}".format(
                    *precision_and_recall(crossed, released)
                )
            )
    plain, marked = (apertium("eu-en", basque, *option) for option in (["-u"], []))
    print(f"released: chrF {chrf(plain, english):.2f}, {count_marks(marked)} marks")


def second_triple(sources, folder):
    first, second, released = (
        next(sources.glob(f"apertium-{n}*/apertium-{n}.{n}.dix"))
        for n in ("es-pt", "es-gl", "pt-gl")
    )
    print_costs(first, second, "pt-gl", folder)
    for reverse, name in ((False, "pt-gl"), (True, "gl-pt")):
        shares = precision_and_recall(
            folder / "timed.dix", released, reverse=reverse, fallbacks=False
        )
        print("{}: precision {:.3f}, recall {:.3f}".format(name, *shares))


def main():
    with tempfile.TemporaryDirectory() as name:
        os.environ["TRANSECT_CACHE"] = name
        first_triple(data_folder(), Path(name))
        for sources in sys.argv[1:]:
            second_triple(Path(sources), Path(name))


if __name__ == "__main__":
    main()
