"""Find the faults in a semantic-transfer pair."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from transect.authoring.checking.findings import FileCount, Finding, Kind, PairCheck, in_order
from transect.engine.missing_words import words_to_add
from transect.engine.semantic.folders import read_folder
from transect.engine.semantic.pair import SemanticPair
from transect.engine.semantic.rulebase import RuleBase
from transect.engine.semantic.rulefiles import faults_in
from transect.errors import InputError


def check_semantic(folder: Path, corpus: Sequence[str] | None) -> PairCheck:
    """Only the pair's own files are judged, and not those of a pair that it extends."""
    name, described = folder.resolve().name, read_folder(folder)
    own = [path for path in described.files if path.parent == described.path]
    try:
        pair = SemanticPair(folder)
    except InputError as first:
        errors = [error for path in described.files for error in faults_in(path)] or [first]
        invalid = [
            Finding(Kind.INVALID, e.path, e.line, Path(e.path).name, e.cause.removesuffix("."))
            for e in errors
        ]
        return PairCheck(name, [], 0, 0, None, invalid, ["Anything else: the pair does not load."])
    base = pair.translator.base
    counts = Counter((each.path, each.line.kind == "entry") for each in base.sources)
    files = [FileCount(str(p), "rules", counts[p, True], rules=counts[p, False]) for p in own]
    return PairCheck(
        name,
        files,
        sum(each.entries or 0 for each in files),
        sum(each.rules or 0 for each in files),
        None if corpus is None else sum(len(segment.split()) for segment in corpus),
        in_order(_repeated(base, own)),
        [],
        words_to_add=words_to_add(pair, corpus) if corpus else (),
    )


def _repeated(base: RuleBase, own: Sequence[Path]) -> Iterator[Finding]:
    """Lines that say again what an earlier one does, and translations that an earlier one hides."""
    sources = base.sources
    numbers = [number for number, source in enumerate(sources) if source.path in own]
    keys = Counter((sources[n].line.kind, sources[n].line.keys) for n in numbers)
    same: dict[tuple[str, str], int] = {}
    translating: dict[str, int] = {}
    for number in (n for n in numbers if keys[sources[n].line.kind, sources[n].line.keys] > 1):
        source, statement = sources[number], base.statement(number)
        kind, cause = Kind.DUPLICATE, "repeats"
        earlier = same.setdefault((source.level, source.line.body), number)
        if earlier == number and source.line.kind == "entry" and statement.translation is not None:
            kind, cause = Kind.COMPETING, "is never used, since the word takes its translation from"
            earlier = translating.setdefault(repr(statement.pattern), number)
        if earlier != number and not (kind is Kind.COMPETING and statement.effects):
            cause += f" {sources[earlier].path.name}:{sources[earlier].number}"
            yield Finding(kind, str(source.path), source.number, source.text.strip(), cause, False)
