"""How often the checks are right: python -m benchmarks.checks.accuracy [--part P] [WORD...]

Words choose among human, localisation, planted, rated, hallucinations, encoder and sample.
"""

import argparse
import random
from collections import Counter, defaultdict

import transect
from benchmarks.checks import corpora
from benchmarks.checks.planting import plantings
from benchmarks.timing import data_folder
from transect.screening.faults import KINDS

CONTENT_KINDS = (
    "refusal",
    "chatter",
    "omission",
    "addition",
    "repetition",
    "empty",
    "untranslated",
    "language",
)
DETACHED_KINDS = ("omission", "addition", "repetition")
_LOCALISATION = {
    "development": ("android", "arb", "po/django", "json"),
    "held-out": ("po/allauth", "xliff12", "apple", "properties", "yaml"),
}
_WRONG_LANGUAGE = {"de": "es", "es": "eu", "eu": "de", "zh": "ko", "ko": "zh", "ar": "es"}


def flagged(system, kinds=None, severity="error"):
    """The segments with a finding of these kinds, at this severity or (for None) at any."""
    return {
        finding.segment
        for finding in system.findings
        if severity in (None, finding.severity) and (kinds is None or finding.kind in kinds)
    }


def human(part):
    """For each set: its segments, those with an error, and those with any finding."""
    rows = {}
    for corpus in corpora.human_translations(part):
        systems = corpus.check().systems
        rows[corpus.name] = (
            sum(system.checked for system in systems),
            *(sum(len(flagged(s, severity=level)) for s in systems) for level in ("error", None)),
        )
    return rows


def localisation(part):
    """As `human`, for software. Missing units and plural forms are left out."""
    folder, rows = data_folder() / "localisation", {}
    for name in _LOCALISATION[part]:
        systems = transect.check_files(folder / name).systems
        kinds = set(KINDS) - {"empty", "plural", "length"}
        rows[name] = (
            sum(system.checked for system in systems),
            *(sum(len(flagged(s, kinds, level)) for s in systems) for level in ("error", None)),
        )
    return rows


def planted(part, most=None):
    """For each fault: how many were planted, found as an error, and found at all."""
    sets = {corpus.langs[-2:]: corpus for corpus in corpora.ntrex(part)}
    rows = defaultdict(lambda: [0, 0, 0])
    for language, corpus in sets.items():
        wrong = sets[_WRONG_LANGUAGE[language]].outputs["human"]
        for name, kinds, damaged in plantings(corpus, wrong, random.Random(0)):
            sources, outputs = zip(*damaged[:most], strict=True)
            (system,) = transect.check(outputs, sources, langs=corpus.langs).systems
            planted_count = len(sources) // 2 if name == "consistency" else len(sources)
            counts = planted_count, len(flagged(system, kinds)), len(flagged(system, kinds, None))
            rows[name] = [a + b for a, b in zip(rows[name], counts, strict=True)]
    return dict(rows)


def rated(name, part):
    """Counts of rated outputs: flagged, and poor (under 60, or with a major error), and so on."""
    corpus, (scores, major) = corpora.wmt(name, part), corpora.ratings(name)
    counts = Counter()
    for system in corpus.check().systems:
        content, any_error = flagged(system, CONTENT_KINDS), flagged(system)
        for segment, line in enumerate(corpus.lines, start=1):
            if (score := scores.get((system.name, line))) is not None:
                is_poor = score < 60 or (system.name, line) in major
                counts["rated"] += 1
                counts["poor"] += is_poor
                counts["flagged"] += segment in content
                counts["flagged and poor"] += segment in content and is_poor
                counts["20 or less"] += score <= 20
                counts["20 or less, caught"] += score <= 20 and segment in any_error
    return counts


def hallucinations(part, **settings):
    """Precision, recall and F1 for repetition, omission and unsupported content together."""
    corpus, labels = corpora.hallucinations(part)
    (system,), rows = corpus.check(**settings).systems, {}
    for name, severity in (("errors or warnings", None), ("errors", "error")):
        found = flagged(system, DETACHED_KINDS, severity)
        right = sum(labels[segment - 1] for segment in found)
        rows[name] = right / len(found), right / sum(labels), 2 * right / (len(found) + sum(labels))
    return rows


def sample(part, size=100, seed=0):
    """Random errors on WMT24's systems, to be read."""
    errors = [
        (f"{corpus.langs} {system.name} {corpus.lines[finding.segment - 1]}", finding)
        for corpus in (corpora.wmt(name, part) for name in ("wmt24/en-cs", "wmt24/en-es"))
        for system in corpus.check().systems
        for finding in system.errors
    ]
    return len(errors), random.Random(seed).sample(errors, size)


def main(part, words):
    def table(title, rows):
        print(f"\n| {title} | Count | Errors | Errors or warnings |\n|---|--:|--:|--:|")
        for name, (count, errors, found) in rows.items():
            print(f"| {name} | {count:,} | {errors / count:.1%} | {found / count:.1%} |")

    for word, measure in (("human", human), ("localisation", localisation)):
        if word in words:
            rows = measure(part)
            table(word.title(), rows | {"All": tuple(map(sum, zip(*rows.values(), strict=True)))})
    if "planted" in words:
        table("Planted fault", planted(part))
    for name in ("rated/wmt24.en-cs", "rated/wmt24.en-hi") if "rated" in words else ():
        print(name, dict(rated(name, part)))
    for word, settings in (("hallucinations", {}), ("encoder", {"encoder": True})):
        for name, scores in hallucinations(part, **settings).items() if word in words else ():
            print("{}, {}: P {:.2f} R {:.2f} F1 {:.2f}".format(word, name, *scores))
    if "sample" in words:
        from transect.methods.checks.text import marked_text

        total, chosen = sample(part)
        print(f"{len(chosen)} of {total:,} errors")
        for place, finding in chosen:
            print(place, finding.kind, finding.message)
            print(f"  {marked_text(finding, 'source')}\n  {marked_text(finding, 'output')}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=corpora.PARTS, default="held-out")
    parser.add_argument(
        "words", nargs="*", default=["human", "localisation", "planted", "rated", "hallucinations"]
    )
    main(**vars(parser.parse_args()))
