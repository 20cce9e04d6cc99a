"""A segment's way through the stages, told word by word."""

import re
from collections.abc import Iterator, Sequence

from transect.engine.rules import Rejection, RuleNumber, TracedWord
from transect.engine.shallow.plaintext import reformat
from transect.engine.shallow.stream import Stream, readings, unescape
from transect.engine.shallow.tracing.alignment import Lineage, Origin, merged, output_words
from transect.engine.shallow.tracing.analysis import AnalysisNotes
from transect.engine.shallow.tracing.lookup import TracedBilingual
from transect.engine.shallow.tracing.postgeneration import TracedPostgeneration
from transect.engine.shallow.tracing.traced_stage import Passage

_UNTRANSLATED = re.compile(r"@((?:\\.|[^\\<])*)(<[^>]*>)?")


class WordByWord:
    def __init__(self, passages: Sequence[Passage], output: str) -> None:
        (analyser, text, analysis), *later = passages
        self._analysis: AnalysisNotes = analysis.notes
        self._analysed, self._later, self._output = self._analysis.analysed, later, output
        self._lineage = Lineage(self._analysis.rules)
        analyser.carry(text, analysis, self._lineage)
        self._last_units = analysis.stream
        self._written: Stream | None = None
        self._postgeneration: Sequence[Passage] = ()
        for position, (stage, before, outcome) in enumerate(later, 1):
            stage.carry(before, outcome, self._lineage)
            if written := stage.words(before, outcome):
                self._written, self._postgeneration = written, later[position:]
                break
            self._last_units = outcome.stream

    def unknown(self) -> tuple[str, ...]:
        units = (readings(unit) for unit in self._analysed[1::2] if "/*" in unit)
        return tuple(unescape(unit[0]) for unit in units if unit[-1] == f"*{unit[0]}")

    def missing(self) -> tuple[str, ...]:
        """Only those that reach the output: rules turn many an ending into tags."""
        shown = (_UNTRANSLATED.match(unit) for unit in self._last_units[1::2] if unit[:1] == "@")
        lemmas = {found[1].partition("#")[0].lower() for found in shown if found}
        looked_up = next((p for p in self._later if type(p.stage) is TracedBilingual), None)
        if not lemmas or not looked_up:
            return ()
        failures = (
            _UNTRANSLATED.match([*readings(unit), ""][1]) for unit in looked_up.outcome.stream[1::2]
        )
        return tuple(
            unescape(found[1]) + (found[2] or "")
            for found in failures
            if found and found[1].partition("#")[0].lower() in lemmas
        )

    def words(self) -> tuple[TracedWord, ...]:
        """The output's words in order, and then the source words that left none."""
        surfaces, analyses = self._source_words()
        shown = list(self._output_words())
        left_out = set(surfaces).difference(*(origin.sources for _, origin in shown))
        lost = [*self._lineage.dropped(), *(o for unit in self._lineage.units for o in unit)]
        for source in sorted(left_out):
            rules = merged(origin for origin in lost if source in origin.sources).rules
            shown.append(("", Origin((source,), rules)))
        rejected: dict[int, list[Rejection]] = {source: [] for source in surfaces}
        for source, analysis, stage, rule in self._analysis.rejected():
            if source in surfaces:
                rejected[source].append(Rejection(surfaces[source], analysis, stage, rule))
        words = []
        for text, origin in shown:
            sources = [source for source in origin.sources if source in surfaces]
            read = tuple(surfaces[s] for s in sources), tuple(analyses[s] for s in sources)
            lost_analyses = tuple(each for source in sources for each in rejected[source])
            words.append(TracedWord(text, *read, origin.rules, tuple(sources), lost_analyses))
        return tuple(words)

    def _source_words(self) -> tuple[dict[int, str], list[str]]:
        """The surface forms, but for the stop that the deformatter adds, and their analyses."""
        analysed = self._analysed
        analyses = [unescape(readings(unit)[-1]) for unit in self._analysis.chosen()]
        surfaces = {
            number: unescape(readings(unit)[0].partition("<")[0])
            for number, (unit, blank) in enumerate(zip(analysed[1::2], analysed[2::2], strict=True))
            if not (unit.startswith(".") and blank.startswith("[]"))
        }
        return surfaces, analyses

    def _output_words(self) -> Iterator[tuple[str, Origin]]:
        written = [
            reformat([piece]).replace("~", "") for piece in self._written or self._last_units
        ]
        words = output_words(written, self._output)
        rewritten = self._rewritten(written, words)
        for text, units in words:
            origins = [origin for unit in units for origin in self._lineage.units[unit]]
            yield text, merged(origins, (rule for u in units for rule in rewritten.get(u, ())))

    def _rewritten(
        self, written: Sequence[str], words: Sequence[tuple[str, list[int]]]
    ) -> dict[int, list[RuleNumber]]:
        """The postgeneration entries without which each unit would have come out otherwise."""
        rules: dict[int, list[RuleNumber]] = {}
        for position, (stage, _, outcome) in enumerate(self._postgeneration, 1):
            if not isinstance(stage, TracedPostgeneration):
                continue
            for rule, stream in stage.alternatives(outcome):
                for later in self._postgeneration[position:]:
                    stream = later.stage.plain(stream)
                otherwise = output_words(written, reformat(stream))
                for _, units in (word for word in words if word not in otherwise):
                    rules.setdefault(units[0], []).append(rule)
        return rules
