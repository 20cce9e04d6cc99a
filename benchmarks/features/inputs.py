"""A folder of inputs of any size, with the same file names at each.

The text is WMT22's and Universal Dependencies', on which no engine's speed was tuned. Basque
comes only from NTREX. Past the end of a text, its lines return with a number in front.
"""

import json
import random
import shutil
import subprocess

import transect
from benchmarks.timing import data_folder
from transect.corpus.tables import write_table
from transect.corpus.text import read_segments

DATA = data_folder()
WMT = DATA / "wmt22/txt"
TEXTS = {
    "en": WMT / "sources/generaltest2022.en-de.src.en",
    "de": WMT / "references/generaltest2022.en-de.ref.A.de",
    "zh": WMT / "references/generaltest2022.en-zh.ref.A.zh",
    "zh.en": WMT / "sources/generaltest2022.en-zh.src.en",
    "a.de": WMT / "system-outputs/generaltest2022.en-de.hyp.Online-B.de",
    "b.de": WMT / "system-outputs/generaltest2022.en-de.hyp.PROMT.de",
    "eu": DATA / "ntrex/newstest2019-ref.eus.txt",
    "eu.es": DATA / "ntrex/newstest2019-ref.spa.txt",
    "eu.en": DATA / "ntrex/newstest2019-src.eng.txt",
}
PHENOMENA = 40


def stretched(lines, size):
    return [f"{n // len(lines)} " * (n >= len(lines)) + lines[n % len(lines)] for n in range(size)]


def prepare(folder, size):
    folder.mkdir()
    texts = {name: stretched(read_segments(path), size) for name, path in TEXTS.items()}
    for name, lines in texts.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    paragraphs = (f"<p>{line.replace('<', '').replace('&', '')}</p>\n" for line in texts["en"])
    (folder / "page.html").write_text("".join(paragraphs), encoding="utf-8")
    trees = (next(DATA.glob("ud/*PUD/en*.conllu")).read_text().split("\n\n"))[:-1]
    (folder / "trees.conllu").write_text(
        "".join(f"{trees[n % len(trees)]}\n\n" for n in range(size))
    )
    _suite(folder, texts)
    _localisation(folder, texts)
    _project(folder)
    _finished_studies(folder, size)
    _gap_answers(folder, size)
    write_table(folder / "points.csv", ["rules", "score"], [(n, n**0.5) for n in range(1, size)])
    write_table(
        folder / "words.csv", ["eu", "en", "pos"], [(f"x{n}", f"y{n}", "n") for n in range(size)]
    )
    for pair in ("eu-en", "eu-es", "eng-spa", "fra-cat"):
        (folder / f"apertium-{pair}").symlink_to(DATA / f"apertium/apertium-{pair}")
    _edited_pair(folder / "edited")


def _suite(folder, texts):
    rows = [
        (
            n,
            f"Group {n % 5} > Kind {n % PHENOMENA}",
            source,
            "Right?",
            translation,
            r"\bd[aei]",
            "xyz",
        )
        for n, (source, translation) in enumerate(zip(texts["en"], texts["de"], strict=True))
    ]
    columns = ["id", "phenomenon", "source", "question", "translation", "pass_pattern"]
    write_table(folder / "suite.csv", [*columns, "fail_pattern"], rows)
    outputs = stretched(read_segments(TEXTS["a.de"]), len(transect.load_suite("english").items))
    (folder / "suite.de").write_text("".join(f"{line}\n" for line in outputs), encoding="utf-8")


def _localisation(folder, texts):
    units = (
        f'msgctxt "{n}"\nmsgid {_quoted(source)}\nmsgstr {_quoted(output)}\n\n'
        for n, (source, output) in enumerate(zip(texts["en"], texts["a.de"], strict=True))
    )
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\n"\n\n'
    (folder / "de.po").write_text(header + "".join(units), encoding="utf-8")


def _quoted(text):
    return json.dumps(text, ensure_ascii=False)


def _project(folder):
    sets = (f'[testsets.set{n}]\nsource = "en"\nreference = "de"\n' for n in range(5))
    systems = '[systems]\na = "a.de"\nb = "b.de"\n'
    (folder / "transect.toml").write_text("".join(['langs = "en-de"\n', systems, *sets]))


def _finished_studies(folder, size):
    chance = random.Random(0)
    rows = [(name, n + 1, "r", chance.randint(0, 100)) for name in "ab" for n in range(size)]
    write_table(folder / "ratings.tsv", ["system", "segment", "rater", "score"], rows)
    marked = (DATA / "mqm-ted-ende/mqm_ted_ende.tsv").read_bytes().splitlines(keepends=True)
    (folder / "mqm.tsv").write_bytes(b"".join(marked[: size + 1]))


def _gap_answers(folder, size):
    chance, hints = random.Random(0), ["none", "source", "mt", "both"]
    rows = [
        (f"i{n // 32}", n % 32, hints[(n + n // 32) % 4], gap, "w", chance.choice("wxy"))
        for n in range(max(size, 256))
        for gap in range(3)
    ]
    write_table(
        folder / "answers.csv", ["informant", "problem", "hint", "gap", "key", "answer"], rows
    )


def _edited_pair(folder):
    shutil.copytree(DATA / "apertium/apertium-eu-en", folder, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    author = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
    for arguments in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Start"]):
        subprocess.run(["git", "-C", folder, *arguments], check=True)
    dictionary = folder / "apertium-eu-en.eu-en.dix"
    dictionary.write_bytes(dictionary.read_bytes().replace(b"<r>year<", b"<r>age<"))
