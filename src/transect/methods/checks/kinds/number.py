"""Numbers, amounts, currencies, dates and times that were changed or lost."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from transect.methods.checks.numbers import calendars, dates, measures, swapped_words, units
from transect.methods.checks.numbers.numerals import Numeral, read_numerals
from transect.methods.checks.numbers.passage import Passage
from transect.methods.checks.numbers.spelling import is_in_roman_numerals, is_spelled
from transect.methods.checks.numbers.vocabulary import currencies, scales
from transect.screening.batch import Batch
from transect.screening.cldr import can_spell, scale_words
from transect.screening.column import Column, fold
from transect.screening.faults import Fault, Range, Severity

# Languages have words for these that no table lists: both, half, one and a half.
_IDIOMATIC = {0, 0.5, 1, 1.5, 2}
_LARGEST_DAY = 31
_MOST_COMPARED = 100
"""Numerals are compared each with each, which a long table of them would make slow."""
_NEAR = 0.3
_HOUR_WORD = 14
_YEN_AND_YUAN = {"¥", "元"}
_WHOLE_WORD = re.compile(r"[^\W\d]{4}|[^\x00-\u3000]")
_LIST_NUMBER = re.compile(r"\W{0,2}\d{1,2}[.)、）](?!\d)")
# Entirely, all day, and noon or midnight.
_SET_PHRASE = re.compile(
    r"100\s?(?:[%％]|per ?cent)|24\s?(?:[/x×]\s?7|h)|12\s?(?:noon|midn|o'c|uhr|[h点時시])"
)
_TELEPHONE = re.compile(r"\d(?:[\s().-]{0,2}\d){6,}")
_MINUS_SIGN = re.compile(r"(?<=\S )[-−]$|\([-−]$")
_MINUS = re.compile(r"[-−–]|minus|menos|moins|минус|мінус|零下|[负負]|マイナス|영하")


def find(batch: Batch, outputs: Column) -> Iterator[Fault]:
    sources, profile = batch.sources, batch.profile
    worded = swapped_words.suspects(
        sources, profile.source_language, outputs, profile.target_language
    )
    for at in sources.once(_with_digits) | _with_digits(outputs) | worded:
        if not sources[at] or sources[at] == outputs[at]:
            continue
        source = sources.once(_read, at, profile.source_language, True)
        output = _read(outputs, at, profile.target_language)
        for fault in _Comparison(at, source, output).faults(at in worded):
            is_shared = _is_in_reference(batch, fault, source, output)
            yield fault._replace(severity="warning") if is_shared else fault


def _with_digits(column: Column) -> set[int]:
    return column.prose.containing(filter(str.isdecimal, column.alphabet))


def _read(column: Column, at: int, language: str | None, strict: bool = False) -> Passage:
    folded = fold(column.prose[at])
    return Passage(column[at], folded, language, read_numerals(folded, language, strict))


def _is_in_reference(batch: Batch, fault: Fault, source: Passage, output: Passage) -> bool:
    """Whether a reference lost the same number, or changed it in the same way."""
    given = [output.cite(span) for span in fault.in_output]
    for column in batch.references:
        if column[fault.at].strip():
            reference = column.once(_read, fault.at, output.language)
            for own in _Comparison(fault.at, source, reference).faults():
                became = [reference.cite(span) for span in own.in_output]
                if own.in_source == fault.in_source and became == given:
                    return True
    return False


class _Comparison:
    """Takes numerals out of `lost` and `new` as it accounts for them, and reports the rest."""

    def __init__(self, at: int, source: Passage, output: Passage) -> None:
        self.at, self.source, self.output = at, source, output
        self.lost, self.new = list(source.numerals), list(output.numerals)

    def faults(self, has_words: bool = True) -> Iterator[Fault]:
        if has_words:
            for spans in swapped_words.changed_days(self.source, self.output):
                yield self._changed("day", "error", *spans)
            for spans in swapped_words.changed_numbers(self.source, self.output):
                # Each language has its own number for "a few": two steps, "quatre pas".
                is_two = any(
                    is_spelled(2, side.folded[start:end], side.language, exact=True)
                    for side, (start, end) in zip((self.source, self.output), spans, strict=True)
                )
                yield self._changed("number", "warning" if is_two else "error", *spans)
        yield from self._match_equal()
        for span, other in dates.changed_months(self.source, self.output):
            self.lost = [numeral for numeral in self.lost if numeral.span != span]
            self.new = [numeral for numeral in self.new if numeral.span != other]
            yield self._changed("month", "error", span, other)
        if not self.lost and not self.new:
            return
        del self.lost[_MOST_COMPARED:], self.new[_MOST_COMPARED:]
        self._match_regrouped()
        self._match_measures()
        yield from self._match_rescaled()
        self._match_pieces()
        guessed = self._match_words()
        self._forgive_repeats()
        yield from self._report(guessed)

    def _match_equal(self) -> Iterator[Fault]:
        for numeral in self.source.numerals:
            twins = [other for other in self.new[:_MOST_COMPARED] if numeral.equals(other)]
            if not twins:
                continue
            twin = twins[0]
            if twins[1:]:
                twin = min(
                    twins, key=lambda t: (t.currency != numeral.currency, t.hour != numeral.hour)
                )
            self.lost.remove(numeral)
            self.new.remove(twin)
            if change := self._changed_detail(numeral, twin):
                yield change

    def _changed_detail(self, numeral: Numeral, twin: Numeral) -> Fault | None:
        source, output = self.source, self.output
        if numeral.is_time or twin.is_time:
            hours = {dates.hour_of(numeral, source), dates.hour_of(twin, output)} - {None}
            if len(hours) > 1:
                return self._changed("time", "error", numeral.span, twin.span)
        elif spans := measures.changed_unit(numeral, source, twin, output):
            return self._changed("measure", "error", *spans)
        wanted, given = numeral.currency, twin.currency
        if wanted and given and wanted != given and {wanted, given} != _YEN_AND_YUAN:
            is_both = _mentions(source, given) and _mentions(output, wanted)
            severity: Severity = "warning" if is_both else "error"
            return self._changed("currency", severity, numeral.span, twin.span)
        if _MINUS_SIGN.search(source.before(numeral, 3)) and not _MINUS.search(output.folded):
            signed = numeral.start - 1, numeral.end
            return self._changed("negative number", "warning", signed, twin.span)
        return None

    def _match_regrouped(self) -> None:
        """Each country groups the digits of a telephone number in its own way."""
        wanted, given = (
            {
                re.sub(r"\D", "", match[0]): match.span()
                for match in _TELEPHONE.finditer(each.folded)
            }
            for each in (self.source, self.output)
        )
        for digits in wanted.keys() & given.keys():
            inside = [
                [each for each in own if span[0] <= each.start < span[1]]
                for own, span in (
                    (self.source.numerals, wanted[digits]),
                    (self.output.numerals, given[digits]),
                )
            ]
            if max(map(len, inside)) > 1:  # one numeral on each side is an amount
                self.lost = [each for each in self.lost if each not in inside[0]]
                self.new = [each for each in self.new if each not in inside[1]]

    def _match_measures(self) -> None:
        for own, spare, _ in self._sides():  # 90 minutes is 1 h 30
            for hours, minutes in list(pairwise(spare)):
                total = 60 * (hours.whole or 0) + (minutes.whole or 0)
                whole = next((each for each in own if each.whole == total), None)
                is_pair = hours.whole and minutes.whole and minutes.start - hours.end < _HOUR_WORD
                if whole and is_pair and hours in spare:
                    own.remove(whole)
                    spare[:] = [each for each in spare if each not in (hours, minutes)]
        for numeral in list(self.lost):
            for twin in self.new:
                if measures.is_same_measure(numeral, self.source, twin, self.output):
                    self.lost.remove(numeral)
                    self.new.remove(twin)
                    break

    def _match_rescaled(self) -> Iterator[Fault]:
        """The same digits with another scale, as in `5 billion` and `5 Billionen`."""
        for numeral in list(self.lost):
            for twin in self.new:
                digits = (numeral.unscaled or numeral.values) & (twin.unscaled or twin.values)
                if digits and (numeral.unscaled or twin.unscaled):
                    self.lost.remove(numeral)
                    self.new.remove(twin)
                    severity = self._scale_severity(numeral, twin)
                    yield self._changed("amount", severity, numeral.span, twin.span)
                    break

    def _scale_severity(self, numeral: Numeral, twin: Numeral) -> Severity:
        """With a scale on one side only, the other may have a word for it that went unread."""
        if numeral.unscaled and twin.unscaled:
            return "error"
        scaled, side, other = (
            (numeral, self.source, self.output)
            if numeral.unscaled
            else (twin, self.output, self.source)
        )
        is_absent = scale_words(other.language) and not scales(other.language).mentions(
            other.folded
        )
        is_clear = scaled.currency or _WHOLE_WORD.search(side.folded, *scaled.span)
        return "error" if is_absent and is_clear else "warning"

    def _match_pieces(self) -> None:
        """Dates, times and periods that the other side writes in other pieces."""
        matched: set[Numeral] = set()
        for own, spare, other in self._sides():
            for numeral in own:
                matched.update(_split_form(numeral, spare, other))
            for numeral in filter(dates.is_composite, own):
                if (pieces := dates.pieces_of(numeral, spare, other)) is not None:
                    matched |= {numeral, *(each for each in pieces if len(each.groups) == 1)}
        for own, _, other in self._sides():
            months = dates.months_in(other) if own else set()
            own[:] = [
                numeral
                for numeral in own
                if numeral not in matched
                and numeral.whole not in months
                and not calendars.names_year(numeral.whole or 0, other.folded)
                and not any(dates.is_same_period(numeral, each) for each in other.numerals)
            ]

    def _sides(self) -> Sequence[tuple[list[Numeral], list[Numeral], Passage]]:
        return (self.lost, self.new, self.output), (self.new, self.lost, self.source)

    def _match_words(self) -> list[Numeral]:
        """Returns the source's numerals for which only a guess at a word was found."""
        guessed = []
        for own, _, other in self._sides():
            for numeral in list(own):
                if _is_in_words(numeral, other):
                    own.remove(numeral)
                    # A word that both sides have is taken already.
                    is_sure = _is_in_words(numeral, other, exact=True)
                    if own is self.lost and (
                        not is_sure or _is_in_words(numeral, self.source, True)
                    ):
                        guessed.append(numeral)
        return guessed

    def _forgive_repeats(self) -> None:
        """A number need not come as often as in the source, unless another took its place."""
        lost = [n for n in self.lost if not any(map(n.equals, self.output.numerals))]
        new = [n for n in self.new if not any(map(n.equals, self.source.numerals))]
        if not lost:
            self.new = new
        if not self.new:
            self.lost = [n for at, n in enumerate(lost) if not any(map(n.equals, lost[:at]))]

    def _report(self, guessed: list[Numeral]) -> Iterator[Fault]:
        source, output = self.source, self.output
        for numeral in self.lost:
            converted = (n for n in self.new if units.is_conversion(numeral, source, n, output))
            if twin := next(converted, None):
                self.new.remove(twin)
                yield self._changed("converted amount", "warning", numeral.span, twin.span)
            elif self.new:
                yield from self._replaced(numeral)
            elif word := _unshared_word(output, numeral, source):
                yield self._changed("number", "error", numeral.span, word)
            else:
                message = f"The number {source.cite(numeral.span)} is missing."
                severity: Severity = "warning" if self._may_be_implied(numeral) else "error"
                yield Fault(self.at, "number", severity, message, [numeral.span])
        for numeral in guessed:
            if any(self._distance(numeral, other) < _NEAR for other in self.new):
                yield from self._replaced(numeral)
        is_glossed = any(units.is_imperial(each, source) for each in source.numerals if self.new)
        for numeral in self.new:
            if word := _unshared_word(source, numeral, output):
                yield self._changed("number", "error", word, numeral.span)
            elif (numeral.whole or 0) > _LARGEST_DAY and not (
                is_glossed or output.is_in_name(numeral)
            ):
                message = f"The number {output.cite(numeral.span)} is not in the source."
                yield Fault(self.at, "number", "warning", message, (), [numeral.span])

    def _replaced(self, numeral: Numeral) -> Iterator[Fault]:
        twin = min(self.new, key=lambda other: self._distance(numeral, other))
        self.new.remove(twin)
        if not dates.is_same_hour(numeral, self.source, twin, self.output):
            noun = "time" if numeral.is_time else "amount" if numeral.currency else "number"
            yield self._changed(noun, "error", numeral.span, twin.span)

    def _distance(self, numeral: Numeral, other: Numeral) -> float:
        apart = abs(self.source.place(numeral.span) - self.output.place(other.span))
        return apart + 0.2 * abs(len(numeral.digits) - len(other.digits))

    def _may_be_implied(self, numeral: Numeral) -> bool:
        source, output = self.source, self.output
        value = max(numeral.values, default=0)
        if value in _IDIOMATIC or numeral.is_time or source.is_in_name(numeral):
            return True
        if _SET_PHRASE.match(source.folded, numeral.start):
            return True
        if measures.may_be_renamed(numeral, source, output) or units.is_local(numeral, source):
            return True
        if _LIST_NUMBER.match(source.folded, 0, numeral.end + 2) and numeral is source.numerals[0]:
            return True
        if dates.is_period(numeral, source) or source.before(numeral, 3) == "24/":
            return True
        if units.is_imperial(numeral, source) and output.numerals:  # 6 ft 2 in is one length
            return True
        is_round = value % 100 == 0
        if is_round and scales(output.language).mentions(output.folded):  # "half a million"
            return True
        return not can_spell(output.language) and (value <= 100 or is_round)

    def _changed(self, noun: str, severity: Severity, span: Range, other: Range) -> Fault:
        message = f"The {noun} {self.source.cite(span)} became {self.output.cite(other)}."
        return Fault(self.at, "number", severity, message, [span], [other])


def _split_form(numeral: Numeral, spare: Sequence[Numeral], other: Passage) -> list[Numeral]:
    """The numeral with its pieces, if only a stray mark parts them: `7: 30`, `62，985`."""
    count = len(numeral.groups)
    for at in range(len(spare) - count + 1) if count > 1 else ():
        pieces = spare[at : at + count]
        between = [other.folded[a.end : b.start] for a, b in pairwise(pieces)]
        is_tight = all(len(each) <= 2 and not each.strip(" ,.:，：") for each in between)
        if is_tight and tuple(each.groups[0] for each in pieces) == numeral.groups:
            return [numeral, *pieces]
    return []


def _mentions(passage: Passage, currency: str) -> bool:
    text = passage.folded
    return currency in text or currencies(passage.language).mentions(text, currency)


def _is_in_words(numeral: Numeral, other: Passage, exact: bool = False) -> bool:
    return any(
        is_spelled(int(value), other.folded, other.language, exact)
        or is_in_roman_numerals(int(value), other.text)
        for value in numeral.values
        if value.is_integer()
    )


def _unshared_word(passage: Passage, numeral: Numeral, other: Passage) -> Range | None:
    """A number in words that `other` lacks in any form, about where `other` has `numeral`."""
    if not 1 < (numeral.whole or 0) < 100 or numeral.is_time or other.is_in_name(numeral):
        return None
    if "%" in other.before(numeral, 1) + other.after(numeral, 2):  # "a fifth" is 20%
        return None
    spans, place = swapped_words.unshared_words(passage, other), other.place(numeral.span)
    return next((span for span in spans if abs(passage.place(span) - place) < _NEAR), None)
