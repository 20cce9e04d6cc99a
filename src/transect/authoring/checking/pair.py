"""Run every check on one direction of a pair."""

from collections.abc import Sequence
from pathlib import Path

from transect.authoring.checking import agreement, entries
from transect.authoring.checking.corpus import CorpusRun
from transect.authoring.checking.findings import FileCount, Finding, Kind, PairCheck, in_order
from transect.authoring.checking.not_generated import NotGenerated
from transect.authoring.checking.rules import Arriving, RuleFile, idle_selections, selected_lemmas
from transect.authoring.checking.testvoc import GenerationTest, Testvoc
from transect.authoring.dictionaries.compiled import compiled_vocabulary
from transect.authoring.dictionaries.expansion import Expander, resolve
from transect.authoring.dictionaries.monolingual import vocabulary_of
from transect.authoring.dictionaries.patterns import example
from transect.authoring.dictionaries.units import Unit, parse_unit, plain_text, spell_tags
from transect.authoring.dictionaries.vocabulary import Vocabulary
from transect.engine.missing_words import MissingWord, words_to_add
from transect.engine.shallow.modes import Command
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.sources.dix import Dictionary, parse_dictionary
from transect.engine.shallow.sources.loader import Source, SourceLoader
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.stage_table import TRANSFER_STAGES, native_stage
from transect.engine.shallow.stream import escape
from transect.errors import InputError, TransectError

_ROLES = {
    "analysis": "analyser",
    "bilingual": "bilingual",
    "generation": "generator",
    "postgeneration": "postgenerator",
}


def check(pair: ShallowPair, corpus: Sequence[str] | None, every_form: bool) -> PairCheck:
    return _Checker(pair, every_form).run(corpus)


class _Checker:
    def __init__(self, pair: ShallowPair, every_form: bool) -> None:
        self._pair, self._every_form = pair, every_form
        self._forms_tried = 0
        self._lemmas_named: set[str] = set()
        self._stages = [(native_stage(command), command) for command in pair.mode.commands]
        self._findings: list[Finding] = []
        self._words: list[tuple[Finding, Unit]] = []
        """The findings that are about a source word."""
        self._clashes: list[entries.Clash] = []
        self._files: list[FileCount] = []
        self._not_checked: list[str] = []
        self._vocabularies: dict[str, Vocabulary] = {}
        self._trimmed = False
        self._symbols: set[str] = set()
        self._rule_files: list[RuleFile] = []

    def run(self, corpus: Sequence[str] | None) -> PairCheck:
        self._require_bilingual_source()
        for kind, command in self._stages:
            if kind in _ROLES:
                self._check_dictionary(kind, command)
        selected = self._check_selection()
        self._check_agreement(selected)
        self._check_rules()
        size, words = None, tuple[MissingWord, ...]()
        if self._loads():
            self._drop_translated()
            test = GenerationTest(self._pair) if "generation" in self._pair.stage_names else None
            run = None if corpus is None else CorpusRun(self._pair, corpus, test)
            size = self._rank(run) if run else None
            words = words_to_add(self._pair, corpus) if corpus else ()
            if test:
                self._check_generation(test, run)
            if self._clashes and (analyser := self._vocabularies.get("analysis")):
                self._confirm_clashes(analyser, corpus or ())
        else:
            self._not_checked.append("Testvoc and the corpus, because the pair does not load.")
        return PairCheck(
            self._pair.name,
            self._files,
            sum(count.entries or 0 for count in self._files if count.role == "bilingual"),
            sum(len(file.rules) for file in self._rule_files),
            size,
            in_order(self._findings),
            self._not_checked,
            self._forms_tried,
            words,
        )

    def _source(self, command: Command) -> Source | None:
        loader = self._pair.loader
        return loader.source(command.files[0]) if isinstance(loader, SourceLoader) else None

    def _require_bilingual_source(self) -> None:
        commands = [command for kind, command in self._stages if kind == "bilingual"]
        if not commands:
            raise TransectError(f"{self._pair.name} has no bilingual dictionary to check.")
        if not self._source(commands[0]):
            raise TransectError(
                f"checking {self._pair.name} needs the source of its bilingual dictionary.\n"
                "Name the pair's folder, or add `sources`."
            )

    def _check_dictionary(self, kind: str, command: Command) -> None:
        source, is_generator = self._source(command), kind == "generation"
        if source is None:
            if kind in ("analysis", "generation"):
                words = compiled_vocabulary(command.files[0], is_generator)
                self._vocabularies.setdefault(kind, words)
                self._files.append(FileCount(command.files[0], _ROLES[kind]))
            return
        dictionary = parse_dictionary(source.document)
        build = resolve(source.build, dictionary)
        self._symbols.update(dictionary.symbols)
        self._findings += entries.undefined(dictionary)
        self._findings += entries.duplicates(dictionary, build)
        expander = Expander(dictionary, build)
        count = sum(1 for _ in expander.entries())
        self._files.append(
            FileCount(str(dictionary.path), _ROLES[kind], count, len(dictionary.paradigms))
        )
        if kind == "bilingual":
            self._read_links(dictionary, expander, source)
        elif kind in ("analysis", "generation") and kind not in self._vocabularies:
            words = self._vocabularies[kind] = vocabulary_of(dictionary, build)
            if not is_generator:
                self._trimmed = source.trimmed
            elif command.letters.isdisjoint("bN"):  # or else only one of the forms is written
                self._clashes = list(entries.competing_forms(dictionary, build, words))
                self._findings += (clash.finding for clash in self._clashes)

    def _read_links(self, dictionary: Dictionary, expander: Expander, source: Source) -> None:
        links = expander.links()
        if source.build.default_senses_only:
            sense = "srl" if source.build.reverse else "slr"
            links = [link for link in links if sense not in link.entry.attributes]
        self._bilingual = agreement.Bilingual(str(dictionary.path), links)
        self._not_checked += (
            f"{dictionary.path}:{entry.line} has too many expansions to be checked."
            for entry in expander.too_large
        )

    def _check_selection(self) -> set[str] | None:
        selected = None
        for kind, command in self._stages:
            if kind == "selection" and (source := self._source(command)):
                assert isinstance(self._pair.loader, SourceLoader)
                path, rules = (
                    str(source.document.path),
                    self._pair.loader.selection_rules(command.files[0]),
                )
                self._files.append(FileCount(path, "selection", rules=len(rules)))
                self._findings += idle_selections(path, rules, self._bilingual)
                selected = (selected or set()) | selected_lemmas(rules)
            elif command.program == "lrx-proc":
                self._not_checked.append(f"{command.files[0]} has no source here.")
                selected = {link.source.lemma.lower() for link in self._bilingual.links}
        return selected

    def _check_agreement(self, selected: set[str] | None) -> None:
        bilingual = self._bilingual
        analyser, generator = map(self._vocabularies.get, ("analysis", "generation"))
        if analyser and not self._trimmed:  # trimming makes such words unknown instead
            self._words += agreement.untranslated(analyser, bilingual)
        found = agreement.against_dictionaries(bilingual, analyser, generator)
        self._words += ((finding, link.source) for finding, link in found)
        unused = {finding.line for finding, _ in self._words if finding.kind is Kind.UNUSED_ENTRY}
        links = [link for link in bilingual.links if link.entry.line not in unused]
        self._words += entries.competing_translations(bilingual.path, links, selected)
        self._findings += (finding for finding, _ in self._words)
        for words, role in ((analyser, "analyser"), (generator, "generator")):
            if words is None:
                self._not_checked.append(f"The {role} is not an lttoolbox dictionary.")

    def _check_rules(self) -> None:
        arriving, translated = self._analysed(), False
        for kind, command in self._stages[1:]:
            if kind is None:  # another program may write anything
                arriving = None
            translated = translated or kind == "bilingual"
            if kind not in TRANSFER_STAGES:
                continue
            source = self._source(command)
            file = RuleFile(source.document if source else Document(command.files[0]))
            role = kind if translated else "before transfer"
            self._files.append(FileCount(file.path, role, rules=len(file.rules)))
            self._findings += (*file.undefined(), *file.unreachable(arriving))
            self._lemmas_named |= file.lemmas_named()
            if arriving:
                arriving.add_output_of(file.root)
            if translated:
                self._rule_files.append(file)
                if generator := self._vocabularies.get("generation"):
                    self._findings += file.not_generated(generator)
                if arriving:
                    arriving.tags |= self._symbols
                    arriving.lemmas.update(
                        link.target.lemma.lower() for link in self._bilingual.links
                    )

    def _analysed(self) -> Arriving | None:
        if not (analyser := self._vocabularies.get("analysis")):
            return None
        lexemes = list(analyser.lexemes())
        form_sets = {id(lexeme.forms): lexeme.forms for lexeme in lexemes}.values()
        tags = {tag for forms in form_sets for form in forms for tag in form}
        return Arriving(tags, {lexeme.lemma.lower() for lexeme in lexemes})

    def _loads(self) -> bool:
        """Whatever else stops a stage from loading is a finding too."""
        known = {(f.file, f.line) for f in self._findings if f.kind.startswith("undefined")}
        loads = True
        for index, (kind, _) in enumerate(self._stages):
            try:
                if kind:
                    self._pair.stages(True, slice(index, index + 1))
            except InputError as error:
                loads = False
                if (error.path, error.line) not in known:
                    name, cause = Path(error.path).name, error.cause.removesuffix(".")
                    self._findings.append(
                        Finding(Kind.INVALID, error.path, error.line, name, cause)
                    )
        return loads

    def _drop_translated(self) -> None:
        """An entry too large to be written out may translate a word that seemed to have none."""
        index = self._pair.stage_names.index("bilingual")
        look_up = self._pair.stages(True, slice(index, index + 1))[0].run
        translated = set()
        for finding, (lemma, tags) in self._words:
            if finding.kind is Kind.UNTRANSLATED:
                unit = escape(plain_text(example(lemma))) + spell_tags(tags)
                if "/@" not in look_up(["", unit, ""])[1]:
                    translated.add(id(finding))
        self._findings = [finding for finding in self._findings if id(finding) not in translated]

    def _rank(self, run: CorpusRun) -> int:
        for finding, word in self._words:
            forms = run.forms_of(word)
            if finding.kind is Kind.UNTRANSLATED:
                forms = [form for form in forms if not self._bilingual.look_up(form)]
            if finding.kind is not Kind.MAY_NOT_GENERATE:
                finding.frequency = sum(run.words[form] for form in forms)
        for finding in self._findings:
            if finding.kind is Kind.DUPLICATE and finding.file == self._bilingual.path:
                finding.frequency = run.frequency(parse_unit(finding.subject.partition(":")[0]))
        return run.size

    def _check_generation(self, test: GenerationTest, run: CorpusRun | None) -> None:
        suspicions = [f for f in self._findings if f.kind is Kind.MAY_NOT_GENERATE]
        failures = NotGenerated(self._bilingual, self._rule_files, suspicions)
        tried: set[int] = set()
        if analyser := self._vocabularies.get("analysis"):
            testvoc = Testvoc(test, analyser, self._bilingual)
            by_kind = testvoc.kind_in(self._vocabularies["generation"], self._lemmas_named)
            failures.add_testvoc(testvoc.run((lambda word: word) if self._every_form else by_kind))
            self._forms_tried = testvoc.forms_tried
            tried = {link.entry.line for link in self._bilingual.links} - testvoc.doubtful_lines
        if run:
            failures.add_corpus(run)
        self._findings = [f for f in self._findings if f.kind is not Kind.MAY_NOT_GENERATE]
        self._findings += failures.findings(self._pair, tried)

    def _confirm_clashes(self, analyser: Vocabulary, corpus: Sequence[str]) -> None:
        """Two forms do no harm unless some input asks for them."""
        test = GenerationTest(self._pair, several=True)
        testvoc, run = Testvoc(test, analyser, self._bilingual), CorpusRun(self._pair, corpus, test)
        for finding, tags, lemmas in self._clashes:
            own = {lemma.lower() for lemma in lemmas}
            met = [u for u in run.failures if u.lemma.lower() in own and tags in spell_tags(u.tags)]
            finding.frequency = sum(run.failures[unit] for unit in met)
            in_corpus = (run.failed_in[unit][0] for unit in met)
            if text := testvoc.input_for(lemmas, tags) or next(in_corpus, None):
                finding.fault, finding.input = True, text
                (finding.output,) = self._pair.translate([text], marks=True)
            else:
                finding.message += ". No input was found that asks for it"
