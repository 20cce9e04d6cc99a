"""What crossing, merging, starting, checking and training a pair have to say."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from transect.report.jsondata import plain
from transect.report.terminal import printable, text_table

if TYPE_CHECKING:
    from transect.authoring.assembly.building import NewPair
    from transect.authoring.checking.findings import Finding, PairCheck
    from transect.authoring.crossing.crossed import Crossing
    from transect.authoring.crossing.merging import Merge
    from transect.authoring.tagging.training import Training

_MOST_NOTES = 10


def crossing_json(crossing: "Crossing") -> dict[str, Any]:
    source, target = crossing.languages
    directions = {f"{source}-{target}": crossing.forward, f"{target}-{source}": crossing.backward}
    return {
        "dictionaries": crossing.dictionaries,
        "monolingual": dict(zip(crossing.languages, crossing.monolingual, strict=True)),
        "directions": [
            {
                "direction": name,
                "entries": sum(choice.target is not None for choice in choices),
                "doubtful": sum(bool(c.doubt) and c.target is not None for c in choices),
                "fallback": sum(choice.fallback for choice in choices),
            }
            for name, choices in directions.items()
        ],
        "untranslated": sum(choice.target is None for choice in crossing.forward),
        "not_crossed": crossing.too_large,
    }


def crossing_text(crossing: "Crossing") -> str:
    summary = crossing_json(crossing)
    rows = [
        [f"{v:,}" if k != "direction" else v for k, v in d.items()] for d in summary["directions"]
    ]
    lines = [text_table(("Direction", "Entries", "Doubtful", "Fallback"), rows, "<>>>"), ""]
    lines.append(
        f"Words of {crossing.languages.source} with no translation: {summary['untranslated']:,}."
    )
    for code, path in summary["monolingual"].items():
        missing = f"No monolingual dictionary of {code} was found to check tags (see --sources)."
        lines.append(f"Tags of {code} were fitted to {path}." if path else missing)
    lines += [
        f"{place}: not crossed, as it has too many expansions." for place in crossing.too_large
    ]
    return "\n".join(lines)


def merge_text(merge: "Merge") -> str:
    lines = [
        f"Added {merge.added:,}, replaced {merge.replaced:,}, removed {merge.removed:,}, "
        f"confirmed {merge.confirmed:,}, unchanged {merge.kept:,}, skipped {len(merge.skipped):,}."
    ]
    lines += [
        f"{name} has its languages the other way round, and was read so." for name in merge.turned
    ]
    for notes, verb in ((merge.skipped, "skipped"), (merge.not_generated, "added, but")):
        lines += [
            printable(f"{n.place}: {n.word}: {verb} {'as ' * (verb == 'skipped')}{n.cause}.")
            for n in notes[:_MOST_NOTES]
        ]
        if len(notes) > _MOST_NOTES:
            lines.append(f"... and {len(notes) - _MOST_NOTES:,} more, which --json lists.")
    return "\n".join(lines)


def new_pair_json(new: "NewPair") -> dict[str, Any]:
    crossing = new.crossing and crossing_json(new.crossing)
    described = {"folder": new.folder, "direction": new.direction, "files": new.files}
    return {**described, "rules_to_adapt": new.rules_to_adapt, "crossing": crossing}


def new_pair_text(new: "NewPair") -> str:
    import shlex

    folder = shlex.quote(str(new.folder))
    dictionary = shlex.quote(str(new.folder / f"apertium-{new.direction}.{new.direction}.dix"))
    lines = [
        f"Made {new.direction} in {new.folder}. Try it: transect translate {folder} --marks",
        "",
    ]
    if new.crossing is None:
        steps = [
            "Add words to the three .dix files, each of which shows an example.",
            f"Find what is missing: transect pair check {folder}",
        ]
    else:
        sheet = shlex.quote(str(new.folder / "review.xlsx"))
        lines += [crossing_text(new.crossing), ""]
        steps = [
            f"Correct review.xlsx from the top, then: transect pair merge {dictionary} {sheet}",
            f"Fix the commonest faults: transect pair check {folder} --corpus TEXT",
            f"Adapt the {new.rules_to_adapt:,} transfer rules, which still give the pivot's word "
            f"order: transect blame {folder} -s SOURCE -r REFERENCE",
        ]
    return "\n".join(
        [*lines, "What remains:", *(f"{n}. {step}" for n, step in enumerate(steps, 1))]
    )


def check_json(check: "PairCheck") -> dict[str, Any]:
    return {**plain(check), "faults": check.faults, "warnings": len(check.findings) - check.faults}


def check_text(check: "PairCheck", most: int) -> str:
    """Shows `most` findings of each kind, or all for 0."""

    def count(number: int | None) -> str:
        return "" if number is None else f"{number:,}"

    rows = [
        (Path(file.file).name, file.role, *map(count, (file.entries, file.paradigms, file.rules)))
        for file in check.files
    ]
    lines = [text_table(("File", "Stage", "Entries", "Paradigms", "Rules"), rows, "<<>>>"), ""]
    lines.append(
        f"{check.direction}: {check.bilingual_entries:,} bilingual entries and "
        f"{check.transfer_rules:,} transfer rules."
    )
    by_kind: dict[str, list[Finding]] = {}
    for finding in check.findings:
        by_kind.setdefault(finding.kind, []).append(finding)
    for kind, findings in by_kind.items():
        shown = findings[: most or None]
        lines += ["", f"{kind}: {_tally(findings)}", *map(_finding_line, shown)]
        if len(findings) > len(shown):
            lines.append(f"... and {len(findings) - len(shown):,} more (--most 0 shows all)")
    notes = [f"Not checked: {note}" for note in check.not_checked]
    return "\n".join([*lines, "", *notes, f"In all: {_tally(check.findings)}."])


def _tally(findings: "list[Finding]") -> str:
    counts = Counter("fault" if finding.fault else "warning" for finding in findings)
    named = (f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in sorted(counts.items()))
    return ", ".join(named) or "no faults"


def _finding_line(finding: "Finding") -> str:
    place = finding.file if finding.line is None else f"{finding.file}:{finding.line}"
    met = f" [{finding.frequency:,} in the corpus]" if finding.frequency else ""
    label = "" if finding.fault else "warning: "
    return printable(f"{place}: {label}{finding.subject} {finding.message}.{met}")


def training_text(training: "Training") -> str:
    sizes = ((training.tagged_words, "tagged"), (training.raw_words, "raw"))
    text = " and ".join(f"{size:,} {kind} words" for size, kind in sizes if size)
    lines = [
        f"Wrote {training.path}: {training.labels:,} labels and {training.classes:,} ambiguity "
        f"classes, from {text}."
    ]
    if training.not_offered:
        lines.append(
            f"Tagged words that the analyser does not analyse so: {training.not_offered:,}."
        )
    if training.unlabelled:
        examples = printable(" ".join(training.unlabelled_examples[:3]))
        lines.append(f"Analyses that no label matches: {training.unlabelled:,}, such as {examples}")
    lines += [printable(f"Ignored: {note}") for note in training.ignored_rules[:_MOST_NOTES]]
    if test := training.test:
        shares = (
            (test.correct, test.words, ""),
            (test.ambiguous_correct, test.ambiguous, "ambiguous "),
        )
        said = [
            f"{right / total:.1%} of {total:,} {kind}words"
            for right, total, kind in shares
            if total
        ]
        lines.append(f"Right on the test text: {', '.join(said) or 'no word could be tested'}.")
    return "\n".join(lines)
