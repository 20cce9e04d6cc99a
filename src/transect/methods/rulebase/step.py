"""What an evaluation can say of a rule-based pair alone: its rules' worth and its missing words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from transect.method import Context, Measure, Method
from transect.report.document import Document, Fix, Section
from transect.report.result import Result
from transect.settings import Jobs, Settings, Tokenize

_WORDS_KEPT = 50


@dataclass(frozen=True)
class PricingSettings(Settings):
    tokenize: Tokenize = None
    jobs: Jobs = 1


class PricedPairs(dict[str, Any], Result):
    """Each pair's `Blame`, by the name of its system."""

    def rows(self) -> Iterator[dict[str, Any]]:
        return ({"system": name, **row} for name in self for row in self[name].to_records())

    def to_data(self) -> dict[str, Any]:
        """Only the rules that change some output."""
        return {name: _without_idle_rules(blame).to_data() for name, blame in self.items()}

    def document(self) -> Document:
        each = {name: self[name].document_within(name, n) for n, name in enumerate(self, start=1)}
        sections = [
            Section(f"pair-{number}", name, document.blocks())
            for number, (name, document) in enumerate(each.items(), start=1)
        ]
        return Document(
            "Rules",
            sections,
            fixes=[fix for document in each.values() for fix in document.fixes],
            texts=[texts for document in each.values() for texts in document.texts],
        )


def _without_idle_rules(blame: Any) -> Any:
    return replace(blame, rules=tuple(rule for rule in blame.rules if rule.segments))


def _plan_blame(context: Context, settings: PricingSettings) -> Measure | None:
    engines = {s.name: s.engine for s in context.systems if s.engine and s.engine.rules}
    if not (engines and context.test_set.references):
        return None
    return lambda: _price(context, engines, settings)


def _price(
    context: Context, engines: dict[str, Any], settings: PricingSettings
) -> PricedPairs | None:
    from transect.methods.rulebase.api import blame
    from transect.metrics.misalignment import MisalignedError

    test_set, lead = context.test_set, context.metric
    # Any other kind of metric would be paid for again for every rule.
    metric = lead.name if lead and lead.kind == "overlap" else "chrf"
    texts = test_set.sources or (), list(test_set.references.values())
    try:
        return PricedPairs(
            (name, blame(engines[name], *texts, metric=metric, **vars(settings)))
            for name in context.best_first
            if name in engines
        )
    except MisalignedError:
        context.notes.append("Rules were not priced, because the files are out of line.")
        return None


class UnknownWords(dict[str, list[str]], Result):
    """Each pair's words to add, by its own analyser, so no parser is needed."""

    def __init__(self, context: Context) -> None:
        from transect.engine.missing_words import words_to_add
        from transect.report.words_to_add import word_fixes

        test_set, references = context.test_set, list(context.test_set.references.values())
        self._fixes: list[Fix] = []
        for system in context.systems:
            if system.engine:
                words = words_to_add(system.engine, test_set.sources or (), references)
                context.words_to_add[system.name] = words
                self[system.name] = [word.word for word in words[:_WORDS_KEPT]]
                self._fixes += word_fixes(words, system.name, test_set.source_language)

    def rows(self) -> Iterator[dict[str, Any]]:
        return ({"system": name, "word": word} for name in self for word in self[name])

    def document(self) -> Document:
        return Document("Unknown words", fixes=self._fixes)


def _plan_unknown_words(context: Context, _: Settings) -> Measure | None:
    has_pair = any(system.engine for system in context.systems)
    return (lambda: UnknownWords(context)) if has_pair else None


BLAME = Method("blame", "Rules", PricingSettings, _plan_blame, optional=True, absent={})
UNKNOWN_WORDS = Method("unknown_words", "Unknown words", Settings, _plan_unknown_words, absent={})
