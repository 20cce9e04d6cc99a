"""The classes found in raw Chinese sentences, against those of Chinese PUD's annotation.

The odd-numbered sentences chose which classes are reported. The even-numbered ones are unseen.
"""

from benchmarks.timing import data_folder
from transect import find_structures
from transect.language.parser import Parser
from transect.language.parser_model import CHINESE_MODEL
from transect.methods.coverage.skeletons import CLASSES
from transect.methods.coverage.unfolding import Level, parse, unfold


def agreement(part):
    gold = find_structures(data_folder() / "ud/UD_Chinese-PUD/zh_pud-ud-test.conllu")[part]
    # Below `find_structures`, which leaves out the classes that fail here.
    found = unfold(parse(Parser(CHINESE_MODEL), [each.text for each in gold]), Level.CLAUSE)
    ours = [found.unfolded(at).classes for at in range(len(gold))]
    return compare([each.classes for each in gold], ours, CLASSES)


def compare(gold, ours, names):
    """By class: its sentences, precision, recall, F1, and the F1 of always saying yes."""
    rows = {}
    for name in names:
        pairs = [(name in true, name in own) for true, own in zip(gold, ours, strict=True)]
        true, said = map(sum, zip(*pairs, strict=True))
        both = sum(map(all, pairs))
        scores = both / (said or 1), both / (true or 1), 2 * both / (true + said or 1)
        rows[name] = true, *scores, 2 * true / (true + len(gold))
    return rows


def show(rows):
    print(f"{'':24}sentences precision recall F1 always")
    for name, (count, *scores) in rows.items():
        print(f"{name:24}{count:5}", *(f"{score:7.2f}" for score in scores))


def main():
    for label, start in (("Odd-numbered", 0), ("Even-numbered", 1)):
        print(label)
        show(agreement(slice(start, None, 2)))
