"""`--without RULE` beside really deleting the rule and recompiling with Apertium's tools.

python -m benchmarks.deletion [--rules 30] [--lines 100] [--seed 0] [CASE...]
"""

import argparse
import random
import re
import subprocess
import tempfile
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from benchmarks import apertium
from benchmarks.texts import source_text
from benchmarks.timing import data_folder
from transect.engine.pairs import load_pair
from transect.engine.shallow.installed import installed_modes

COMPILED = {
    "analysis": "automorf.bin",
    "grammar": "rlx.bin",
    "separable": "autosep.bin",
    "bilingual": "autobil.bin",
    "selection": "autolex.bin",
    "generation": "autogen.bin",
    "postgeneration": "autopgen.bin",
}
TRANSFER = ["transfer", "transfer-2", "transfer-3", "interchunk", "postchunk"]
# A direction, its sources' folder, and the stages whose rules are sampled.
CASES = {
    "eu-en-bilingual": ("eu-en", "apertium-eu-en", ["bilingual"]),
    "eu-en-transfer": ("eu-en", "apertium-eu-en", TRANSFER),
    "eng-spa-selection": ("eng-spa", "apertium-eng-spa", ["selection"]),
    "eng-spa-monolingual": ("eng-spa", "apertium-eng-spa", ["generation", "postgeneration"]),
    "eng-spa-bilingual": ("eng-spa", "apertium-eng-spa", ["bilingual"]),
    "spa-eng-monolingual": ("spa-eng", "apertium-eng-spa", ["analysis"]),
    "spa-cat-grammar": ("spa-cat", "apertium-spa-cat", ["grammar"]),
    "fra-cat-separable": ("fra-cat", "apertium-fra-cat", ["separable"]),
    "spa-cat-macros": ("spa-cat", "apertium-spa-cat", ["selection"]),
}


class Trial(NamedTuple):
    rule: str
    changed: int
    """Lines that the deletion changes, in Apertium."""
    differences: list[tuple[str, str]]


def delete(rule, copy):
    """Cut out the element that starts on the rule's line, knowing nothing else of it."""
    lines = Path(rule.path).read_bytes().split(b"\n")
    column = int([*rule.id.split(":"), "1"][2]) - 1
    before = b"\n".join([*lines[: rule.line - 1], lines[rule.line - 1][:column]])
    rest = b"\n".join([lines[rule.line - 1][column:], *lines[rule.line :]])
    element = rb"<macro\s[^>]*/>|<(e|rule|macro)[\s>](?:<!--.*?-->|.)*?</\1>"
    if rule.kind == "grammar":
        element = rb"""(?:"(?:\\.|[^"\s])*"|#.*?\n|[^;])*;"""
    copy.write_bytes(before + re.sub(element, b"", rest, count=1, flags=re.DOTALL))


def hide_other_senses(dictionary):
    """The step that eu-en's build takes before lt-comp."""
    tree = etree.parse(dictionary)
    for entry in tree.iterfind(".//e[@slr]"):
        for left in entry.iter("l"):
            last = [child for child in left if child.tag != "s"][-1:]
            if last:
                last[0].tail = f"{last[0].tail or ''}__{entry.get('slr')}"
            else:
                left.text = f"{left.text or ''}__{entry.get('slr')}"
    tree.write(dictionary, encoding="utf-8")


def recompiled_mode(direction, rule, scratch):
    source = scratch / Path(rule.path).name
    # The `apertium` command goes by these names when it rewrites a mode.
    compiled = scratch / f"{direction}.{COMPILED.get(rule.stage, 'rules.bin')}"
    delete(rule, source)
    mode = installed_modes()[direction].read_text()
    if rule.kind == "transfer":
        command = ["apertium-preprocess-transfer", source, compiled]
        old, new = rf"'[^']*/{source.name}' '[^']*'", f"'{source}' '{compiled}'"
    else:
        if (direction, rule.kind) == ("eu-en", "bilingual"):
            hide_other_senses(source)
        if source.suffix == ".metalrx":
            for step in ("apertium-metalrx", "apertium-metalrx-to-lrx"):
                subprocess.run([step, source, source := scratch / step], check=True)
        tool = ["lt-comp", "rl" if rule.stage == "generation" else "lr"]
        command = [*(["lrx-comp"] if rule.kind == "selection" else tool), source, compiled]
        if rule.kind == "grammar":
            command = ["cg-comp", source, compiled]
        if rule.stage == "analysis":
            command.append(Path(rule.path).with_suffix(".acx"))
        old, new = rf"'[^']*(?<!prefs)\.{COMPILED[rule.stage]}'", f"'{compiled}'"
    subprocess.run(command, check=True, capture_output=True, env=apertium.ENVIRONMENT)
    mode, replaced = re.subn(old, new, mode)
    assert replaced == 1
    path = scratch / "modes" / "changed.mode"
    path.parent.mkdir()
    path.write_text(mode)
    return path


def moved_lines(pair, switched, count, skip):
    """The first lines of NTREX that would come out otherwise with none of these rules."""
    segments, _ = source_text(pair.name, 2000, skip)
    moved = (s for s in segments if pair.translate([s]) != pair.translate([s], switched))
    return list(islice(moved, count))


def trials(case, rules=30, lines=100, seed=0):
    """Rules are drawn from those that the text consults, and every line is compared."""
    direction, folder, stages = CASES[case]
    pair = load_pair(direction, sources=[data_folder() / "apertium" / folder], monolingual=True)
    switched = {number for number, rule in enumerate(pair.rules) if rule.stage in stages}
    if case.endswith("macros"):
        made = ((n, pair.rules[n]) for n in switched)
        switched = {n for n, r in made if r.text[:6] == "<macro" or r.summary[:10] == "in a macro"}
    segments = moved_lines(pair, switched, lines, skip=seed * lines)
    text = pair.prepare(segments, switched)
    consulted = set().union(*(text.trace(n, words=False).consulted for n in range(len(segments))))
    draw = random.Random(seed)
    pools = [sorted(consulted & switched), sorted(switched - consulted)]
    drawn = [number for pool in pools for number in draw.sample(pool, len(pool))][:rules]
    whole = apertium.staged(installed_modes()[direction], segments, marks=True)
    for number in drawn:
        ours = pair.translate(segments, {number}, marks=True)
        with tempfile.TemporaryDirectory() as scratch:
            mode = recompiled_mode(direction, pair.rules[number], Path(scratch))
            theirs = apertium.staged(mode, segments, marks=True)
            # Null-flush mode lets a little state through, so a lone process has the last word.
            doubtful = [n for n in range(len(segments)) if theirs[n] != ours[n]]
            settled = [(apertium.alone(mode, segments[n], marks=True), ours[n]) for n in doubtful]
        changed = sum(before != after for before, after in zip(whole, theirs, strict=True))
        yield Trial(pair.rules[number].id, changed, [(a, b) for a, b in settled if a != b])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES))
    parser.add_argument("--rules", type=int, default=30)
    parser.add_argument("--lines", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| Rules | Deleted | Lines that changed | Lines that differ |\n|---|--:|--:|--:|")
    for case in options.cases:
        done = list(trials(case, options.rules, options.lines, options.seed))
        changed, wrong = sum(t.changed for t in done), [t for t in done if t.differences]
        differing = sum(len(trial.differences) for trial in wrong)
        print(f"| {case} | {len(done)} | {changed} | {differing} |", flush=True)
        for trial in wrong[:3]:
            print(trial.rule, *trial.differences[0], sep="\n")


if __name__ == "__main__":
    main()
