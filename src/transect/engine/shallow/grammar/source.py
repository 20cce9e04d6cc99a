"""Grammars as people write them, in `.rlx` files."""

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path

from transect.corpus.text import normalise, stream_text
from transect.engine.shallow.grammar import model
from transect.engine.shallow.grammar.model import (
    Context,
    Grammar,
    GrammarBuilder,
    GrammarRule,
    RulePlace,
)
from transect.engine.shallow.grammar.scanner import Scanner
from transect.engine.shallow.grammar.set_syntax import SetSyntax
from transect.engine.shallow.grammar.tags import UnsupportedFeatureError

_HEADINGS = {
    "BEFORE-SECTIONS": model.BEFORE_SECTIONS,
    "MAPPINGS": model.BEFORE_SECTIONS,
    "CORRECTIONS": model.BEFORE_SECTIONS,
    "AFTER-SECTIONS": model.AFTER_SECTIONS,
    "NULL-SECTION": model.NULL_SECTION,
}
_ADDING = ("ADD", "MAP", "REPLACE", "APPEND", "SUBSTITUTE", "ADDCOHORT")
_ACTIONS = (*model.CHOOSING, *_ADDING, "REMCOHORT", "PROTECT")
_OTHER_STATEMENTS = re.compile(
    r"IFF|COPY(COHORT)?|DELIMIT|MATCH|UNMAP|UNPROTECT|RESTORE|JUMP|EXECUTE|EXTERNAL|WITH|MOVE"
    r"|SWITCH(PARENT)?|(SET|REM)(VARIABLE|PARENT|CHILD)|(ADD|SET|REM)RELATIONS?|PARENTHESES"
    r"|(SPLIT|MERGE)COHORTS?|PREFERRED-TARGETS|REOPEN-MAPPINGS|TEXT-DELIMITERS|CMDARGS(-OVERRIDE)?"
)
_OTHER_RULE_FLAGS = re.compile(
    r"NEAREST|ALLOW(LOOP|CROSS)|DELAYED|IMMEDIATE|LOOKDEL(ETED|AYED)|UNSAFE|(REMEMBER|RESET)X"
    r"|ENCL_(INNER|OUTER|FINAL|ANY)|(WITH|NO)CHILD|UNMAPLAST|REVERSE|OUTPUT|REPEAT|IGNORED"
    r"|(CAPTURE_UNIF|LOOKIGNORED|NOMAPPED|NOPARENT|BEFORE|AFTER)"
)
_OPTIONS_THAT_ONLY_CHECK = re.compile(r"no-inline-(sets|templates)|strict-\w+")
_LINE_END = re.compile(r"\r\n?")
_RULE_START = re.compile(r"([A-Za-z-]+)(?::([^\s(]*))?(?=[\s(;=#]|\Z)")
_SUB_READING = re.compile(r"(?i:SUB):(\*|-?\d{1,4})[^\s(]*")
_POSITION = re.compile(r"((?:\*\*|[-\d@*C<>WOAT])+)(?:/(\*|-?\d{1,4}))?([*C<>WOAT]*)(?=[\s(])")
_OTHER_POSITION = re.compile(r"[-\d@*<>/?CWOATpcsSxXDdBwlrLRIUfbNoj]{1,8}|r:\S+|\S*[-\d*]r:\S+")
_POSITION_LETTER = re.compile(r"\*\*|[^-\d]")
_TEMPLATE_USE = re.compile(r"T:([^\s();]+)")
_TEMPLATE_NAME = re.compile(r"[^\s=]+")


def read_source(files: Mapping[Path, bytes]) -> Grammar:
    """`files` has the grammar first, and then those that it includes.

    Raises InputError for a fault, and UnsupportedFeatureError with the file's number and the line.
    """
    parser = _Parser(files)
    parser.read(next(iter(files)))
    return parser.builder.grammar()


class _Parser:
    def __init__(self, files: Mapping[Path, bytes]) -> None:
        self.builder = GrammarBuilder()
        self._files = files
        self._sets = SetSyntax(self.builder)
        self._templates: dict[str, int] = {}
        self._section, self._sections = model.BEFORE_SECTIONS, 0
        self._open: list[Path] = []

    def read(self, path: Path) -> None:
        text = "".join(stream_text(io.BytesIO(self._files[path]), str(path), "utf-8"))
        scanner = Scanner(path, normalise(_LINE_END.sub("\n", text)))
        self._open.append(path)
        while scanner.next_char and not scanner.keyword("END"):
            start = scanner.position
            try:
                self._statement(scanner)
            except UnsupportedFeatureError as error:
                if len(error.args) > 1:
                    raise
                place = list(self._files).index(path), scanner.place(start)[0]
                raise UnsupportedFeatureError(*error.args, *place) from None
            except RecursionError:
                raise scanner.error("this is nested too deeply.", start) from None
        self._open.pop()

    def _statement(self, scanner: Scanner) -> None:
        start, builder = scanner.position, self.builder
        if scanner.take(";"):
            return
        form = [builder.word_form_test(self._sets.tag(scanner))] if scanner.next_char == '"' else []
        found = scanner.match(_RULE_START)
        keyword = found[1].upper() if found else ""
        if found and keyword in _ACTIONS:
            builder.rules.append(self._rule(scanner, keyword, form))
            line, column = scanner.place(start)
            file, text = list(self._files).index(scanner.path), scanner.text[start : scanner.end]
            builder.places.append(RulePlace(line, found[2] or "", file, column, text))
        elif _OTHER_STATEMENTS.fullmatch(keyword):
            raise UnsupportedFeatureError(keyword)
        elif form or not self._declaration(scanner, keyword, start):
            word = scanner.text[start:].split(maxsplit=1)[0][:40]
            raise scanner.error(f'"{word}" starts no rule, set or heading.', start)

    def _declaration(self, scanner: Scanner, keyword: str, start: int) -> bool:
        builder, sets = self.builder, self._sets
        if keyword in ("SECTION", "CONSTRAINTS", "SETS", *_HEADINGS):
            self._heading(scanner, keyword)
        elif keyword in ("LIST", "SET"):
            name = scanner.word("the set's name")
            if keyword == "LIST" and scanner.take("+="):
                sets.extend(name, sets.tag_list(scanner), scanner, start)
                return True
            scanner.expect("=")
            number = sets.tag_list(scanner) if keyword == "LIST" else sets.expression(scanner)
            if keyword == "SET":
                scanner.expect(";")
            sets.define(name, number, scanner, start)
        elif keyword in ("DELIMITERS", "SOFT-DELIMITERS"):
            scanner.expect("=")
            number = sets.tag_list(scanner)
            sets.define(f"_S_{keyword.replace('-', '_')}_", number, scanner, start)
            setattr(builder, keyword.lower().replace("-", "_"), number)
        elif keyword == "TEMPLATE":
            if not (found := scanner.match(_TEMPLATE_NAME)):
                raise scanner.unexpected("the template's name")
            scanner.expect("=")
            self._templates[found[0]] = self._context(scanner)
            scanner.expect(";")
        elif keyword == "INCLUDE":
            self._include(scanner)
        else:
            return self._setting(scanner, keyword)
        return True

    def _heading(self, scanner: Scanner, keyword: str) -> None:
        if keyword in _HEADINGS:
            self._section = _HEADINGS[keyword]
        elif keyword != "SETS":
            self._section, self._sections = self._sections, self._sections + 1
        if keyword not in ("SETS", "CONSTRAINTS") and scanner.on_same_line() and scanner.peek():
            scanner.word("the section's name")
            scanner.expect(";")

    def _setting(self, scanner: Scanner, keyword: str) -> bool:
        if keyword in ("SUBREADINGS", "MAPPING-PREFIX", "STATIC-SETS", "UNDEF-SETS"):
            scanner.expect("=")
        elif keyword in ("OPTIONS", "STRICT-TAGS", "LIST-TAGS"):
            scanner.expect("+=")
        elif keyword != "ANCHOR":
            return False
        values = [scanner.tag()]
        while not scanner.take(";"):
            values.append(scanner.tag())
        if keyword == "SUBREADINGS":
            if [value.upper() for value in values] not in (["LTR"], ["RTL"]):
                raise scanner.error("SUBREADINGS is LTR or RTL.")
            self.builder.first_part_is_main = values[0].upper() == "LTR"
        elif keyword == "MAPPING-PREFIX":
            self.builder.mapping_prefix = values[0][0]
        for value in values:
            if keyword == "UNDEF-SETS":
                self._sets.forget(value)
            elif keyword == "LIST-TAGS":
                tag = self._sets.tag(Scanner(scanner.path, value))
                self._sets.define(
                    value, self.builder.set(model.TagSet(((tag,),))), scanner, scanner.start
                )
            elif keyword == "OPTIONS" and not _OPTIONS_THAT_ONLY_CHECK.fullmatch(value):
                raise UnsupportedFeatureError(f"the option {value}")
        return True

    def _include(self, scanner: Scanner) -> None:
        if scanner.keyword("STATIC"):
            raise UnsupportedFeatureError("INCLUDE STATIC")
        path = Path(os.path.normpath(scanner.path.parent / scanner.word("a file's name")))
        if path not in self._files:
            raise scanner.error(f"the included file {path} is not there.")
        if path in self._open:
            raise scanner.error(f"{path.name} includes itself.")
        scanner.expect(";")
        self.read(path)

    def _rule(self, scanner: Scanner, action: str, form: list[int]) -> GrammarRule:
        part, iterates = 0, action in (*model.CHOOSING, "REMCOHORT")
        while True:
            if flag := scanner.keyword("KEEPORDER", "VARYORDER", "SAFE", "ITERATE", "NOITERATE"):
                iterates = flag == "ITERATE" or (iterates and flag != "NOITERATE")
            elif found := scanner.match(_SUB_READING):
                part = _part(found[1])
            elif _OTHER_RULE_FLAGS.fullmatch(scanner.peek()):
                raise UnsupportedFeatureError(f"the flag {scanner.peek()}")
            else:
                break
        removed = self._sets.tags_of(scanner) if action == "SUBSTITUTE" else ()
        added = self._sets.tags_of(scanner) if action in _ADDING else ()
        if action == "ADDCOHORT":
            if not (side := scanner.keyword("BEFORE", "AFTER")):
                raise scanner.unexpected("BEFORE or AFTER")
            action += f" {side}"
        if word := scanner.keyword("BEFORE", "AFTER", "WITHCHILD"):
            raise UnsupportedFeatureError(f"{action} with {word}")
        scanner.keyword("TARGET")
        target = self._sets.expression(scanner)
        scanner.keyword("IF")
        contexts = form.copy()
        while not scanner.take(";"):
            if scanner.next_char != "(":
                raise scanner.unexpected('a context in brackets, or the ";" that ends the rule,')
            contexts.append(self._bracketed(scanner))
        return GrammarRule(
            action, self._section, target, part, tuple(contexts), added, removed, iterates
        )

    def _bracketed(self, scanner: Scanner) -> int:
        scanner.expect("(")
        context = self._context(scanner)
        scanner.expect(")")
        return context

    def _context(self, scanner: Scanner) -> int:
        flags = model.NEGATE if scanner.keyword("NEGATE") else 0
        if word := scanner.keyword("ALL", "NONE"):
            raise UnsupportedFeatureError(f"{word} in a context")
        if scanner.keyword("NOT"):
            flags |= model.NOT
        context, position = Context(flags), None
        if scanner.take("["):
            context = context._replace(alternatives=(self._sequence(scanner),))
        elif scanner.next_char == "(":
            alternatives = [self._bracketed(scanner)]
            while scanner.keyword("OR"):
                alternatives.append(self._bracketed(scanner))
            context = context._replace(alternatives=tuple(alternatives))
        else:
            if not scanner.peek().startswith("T:"):
                position = context = self._position(scanner, flags)
            if found := scanner.match(_TEMPLATE_USE):
                if found[1] not in self._templates:
                    if re.search(rf"(?i:TEMPLATE)\s+{re.escape(found[1])}\s*=", scanner.text):
                        raise UnsupportedFeatureError("a template used above its definition")
                    raise scanner.error(f"the template {found[1]} is not defined.")
                context = context._replace(alternatives=(self._templates[found[1]],))
            else:
                context = context._replace(set=self._sets.expression(scanner))
        while kind := scanner.keyword("BARRIER", "CBARRIER"):
            barrier = self._sets.expression(scanner)
            if kind == "BARRIER":
                context = context._replace(barrier=barrier)
            else:
                context = context._replace(careful_barrier=barrier)
        if scanner.keyword("LINK"):
            context = context._replace(link=self._context(scanner))
        if context.alternatives:
            return self.builder.either(context, positioned=position is not None)
        return self.builder.context(context)

    def _sequence(self, scanner: Scanner) -> int:
        """`[A, B]`, after its opening bracket: each set one place further on."""
        first = self._sets.expression(scanner)
        link = self._sequence(scanner) if scanner.take(",") else 0
        if not link:
            scanner.expect("]")
        return self.builder.context(Context(offset=1, set=first, link=link))

    def _position(self, scanner: Scanner, flags: int) -> Context:
        if not (found := scanner.match(_POSITION)):
            word = scanner.peek()
            if _OTHER_POSITION.fullmatch(word) and not _POSITION.match(word + " "):
                raise UnsupportedFeatureError(f"the position {word}")
            raise scanner.unexpected("a position such as 1, -1C or *1")
        written = found[1] + found[3]
        for letter in _POSITION_LETTER.findall(written):
            flags |= model.POSITION_LETTERS[letter]
        distance = int("".join(filter(str.isdecimal, written))[:9] or 0)
        return Context(flags, -distance if "-" in written else distance, _part(found[2] or "0"))


def _part(written: str) -> int:
    return model.POOLED if written == "*" else int(written)
