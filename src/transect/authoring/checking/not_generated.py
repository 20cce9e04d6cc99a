"""Lay each word that fails to generate to the entry or rule that wrote it, with an input."""

from collections.abc import Iterable, Sequence

from transect.authoring.checking.agreement import Bilingual
from transect.authoring.checking.corpus import CorpusRun, unit_of
from transect.authoring.checking.findings import Finding, Kind
from transect.authoring.checking.rules import RuleFile
from transect.authoring.checking.testvoc import Failure
from transect.authoring.dictionaries.units import Unit, readable
from transect.corpus.xml import line_of
from transect.engine.shallow.pair import ShallowPair

Place = tuple[str, int | None]

_NO_FORM = "reached the generator, which has no such form"


class NotGenerated:
    """Comparing the dictionaries gives suspicions. Only an input makes one a fault."""

    def __init__(
        self, bilingual: Bilingual, rule_files: Sequence[RuleFile], suspicions: Iterable[Finding]
    ) -> None:
        self._bilingual = bilingual
        self._suspicions = {(each.file, each.line): each for each in suspicions}
        self._found: dict[tuple[Place, str], Finding] = {}
        self._unplaced: Place = (rule_files[0].path if rule_files else bilingual.path, None)
        self._literals: dict[tuple[str, str], Place] = {}
        for file in rule_files[::-1]:
            for literal in file.root.iterfind(".//lit"):
                self._literals[literal.get("v", "").lower(), ""] = file.path, line_of(literal)
            for unit, line in file.literals():
                self._literals[unit.lemma.lower(), unit.pos] = file.path, line

    def add_testvoc(self, failures: Iterable[Failure]) -> None:
        for written, words, text in failures:
            cause = f"(for {'+'.join(map(readable, words))}) {_NO_FORM}"
            self._add(unit_of(written), words, text, cause)

    def add_corpus(self, run: CorpusRun) -> None:
        for unit, count in run.failures.most_common():
            text, words = run.failed_in[unit]
            self._add(unit, words, text, _NO_FORM).frequency += count

    def findings(self, pair: ShallowPair, tried_lines: set[int]) -> list[Finding]:
        """`tried_lines` are the entries that testvoc has covered, which need no suspicion."""
        confirmed = [each for each in self._found.values() if each.input is not None]
        outputs = pair.translate([each.input or "" for each in confirmed], marks=True)
        for finding, output in zip(confirmed, outputs, strict=True):
            finding.output = output
        met = {place for place, _ in self._found}
        left = [
            each
            for place, each in self._suspicions.items()
            if place not in met
            and not (each.file == self._bilingual.path and each.line in tried_lines)
        ]
        return [*self._found.values(), *left]

    def _add(self, unit: Unit, words: Sequence[Unit], text: str | None, cause: str) -> Finding:
        place = self._place(unit, words)
        key = place, unit.lemma.lower() if place == self._unplaced else ""
        if key not in self._found:
            suspicion = self._suspicions.get(place)
            said = (suspicion.subject, suspicion.message) if suspicion else (readable(unit), cause)
            self._found[key] = Finding(Kind.MAY_NOT_GENERATE, *place, *said, False)
        finding = self._found[key]
        if text is not None and finding.input is None:
            finding.kind, finding.fault, finding.input = Kind.NOT_GENERATED, True, text
        return finding

    def _place(self, unit: Unit, words: Sequence[Unit]) -> Place:
        """`words` are the source words from which it may have come."""
        lemma = unit.lemma.lower().partition("<")[0]
        links = [link for word in words for link in self._bilingual.look_up(word)]
        same = [link for link in links if link.target.lemma.lower() == lemma]
        same = [link for link in same if link.target.pos == unit.pos] or same
        if same:
            return self._bilingual.path, same[0].entry.line
        if place := self._literals.get((lemma, unit.pos)) or self._literals.get((lemma, "")):
            return place
        # An entry with a pattern copies its lemma, and rules may cut a multiword's.
        near = [link for link in links if link.target.lemma.lower().startswith(lemma)]
        near += self._bilingual.look_up(unit) or self._bilingual.of_lemma(unit.lemma)[-1:]
        return (self._bilingual.path, near[0].entry.line) if near else self._unplaced
