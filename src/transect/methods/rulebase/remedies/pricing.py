"""Try edits to the rules that lower the score, and keep those that hold up on other segments."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from transect.engine.rules import Engine, PreparedText, RuleNumber
from transect.engine.semantic.translator import ParsedText
from transect.engine.shallow.pair import ShallowPair
from transect.methods.rulebase.problems import Group
from transect.methods.rulebase.remedies.candidates import Candidate, Case, Editor, RemedyKind
from transect.methods.rulebase.remedies.semantic import SemanticEditor
from transect.methods.rulebase.remedies.shallow import ShallowEditor
from transect.methods.rulebase.rescoring import Effect, Rescorer
from transect.methods.rulebase.sample import Sample
from transect.report.jsondata import not_in_json

_RULES_OF_A_GROUP = 3
_MOST_CASES = 100
_HELPED_FOR_EACH_HURT = 3
_CHANGED_FOR_EACH_WANTED = 3
_LONGEST_ENDING, _SHORTEST_STEM = 2, 3


@dataclass(frozen=True)
class Remedy:
    kind: RemedyKind
    advice: str
    file: str
    replaces: str | None
    """The id of the rule that `text` takes the place of. None for a new rule."""
    text: str
    gain: float
    """The score with the edit against the score now."""
    gain_held_out: float
    """On the segments that had no part in proposing or choosing it."""
    helped: int
    hurt: int
    lines: tuple[int, ...]
    outputs: tuple[str, ...] = not_in_json()
    """One for each of `lines`."""


def find_remedies(
    engine: Engine,
    sample: Sample,
    present: Rescorer,
    groups: Sequence[Group],
    effects: Mapping[RuleNumber, Effect],
    jobs: int,
) -> list[list[Remedy]]:
    """For each group, the best edit of each kind, if it also gains on the held-out segments."""
    if not (editor := _editor(engine, present.text, sample)):
        return [[] for _ in groups]
    outputs = [translation.output for translation in present.translations]
    seen = [{each.segment for each in g.effect.changed[::2][:_MOST_CASES]} for g in groups]
    proposed = [
        [
            candidate
            for rule in group.rules[:_RULES_OF_A_GROUP]
            for cases in [list(_cases(sample, outputs, effects[rule], segments))]
            for candidate in editor.candidates(rule, cases)
        ]
        for group, segments in zip(groups, seen, strict=True)
    ]
    if not any(proposed):
        return [[] for _ in groups]
    text, added, switches = editor.revised(each for own in proposed for each in own)
    rescorer = Rescorer(text, len(sample.sources), sample.metric, added, jobs)
    joint = rescorer.joint_effects(list(switches.values()))
    priced = {
        candidate: joint[switch]
        for candidate, switch in switches.items()
        if not (
            candidate.new_word and _gains_by_accident(candidate, joint[switch], effects, sample)
        )
    }
    return [
        _confirmed(engine, editor, {c: priced[c] for c in own if c in priced}, segments)
        for own, segments in zip(proposed, seen, strict=True)
    ]


def _editor(engine: Engine, text: PreparedText, sample: Sample) -> Editor | None:
    if isinstance(text, ParsedText):
        return SemanticEditor(text)
    return ShallowEditor(engine, sample.sources) if isinstance(engine, ShallowPair) else None


def _gains_by_accident(
    edit: Candidate, own: Effect, effects: Mapping[RuleNumber, Effect], sample: Sample
) -> bool:
    """Any word may gain by its gender, or by making way for the dictionary's next translation."""
    deleted = () if edit.replaces is None else {v[:2] for v in effects[edit.replaces].changed}
    stem = edit.new_word[: max(len(edit.new_word) - _LONGEST_ENDING, _SHORTEST_STEM)].casefold()
    wanted = sum(
        variant[:2] not in deleted
        and any(stem in each[variant.segment].casefold() for each in sample.references)
        for variant in own.changed
    )
    return _CHANGED_FOR_EACH_WANTED * wanted < len(own.changed)


def _cases(
    sample: Sample, outputs: Sequence[str], effect: Effect, seen: set[int]
) -> Iterator[Case]:
    for (segment, _, _), gain in zip(effect.changed, effect.segment_gains.tolist(), strict=True):
        if segment in seen:
            references = [each[segment] for each in sample.references]
            yield Case(segment, sample.sources[segment], outputs[segment], references, gain)


def _is_clear(gains: Sequence[float]) -> bool:
    """A gain alone would let through an exception so wide that it deletes the rule."""
    helped, hurt = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
    return sum(gains) > 0 and helped >= _HELPED_FOR_EACH_HURT * hurt


def _confirmed(
    pair: Engine, editor: Editor, priced: Mapping[Candidate, Effect], seen: set[int]
) -> list[Remedy]:
    # An effect is that of things as they are against things switched, so an edit gains its loss.
    gains = {
        candidate: {
            v.segment: -gain for v, gain in zip(e.changed, e.segment_gains.tolist(), strict=True)
        }
        for candidate, e in priced.items()
    }
    on_seen = {c: sum(own[segment] for segment in seen & own.keys()) for c, own in gains.items()}
    promising = [c for c, own in gains.items() if _is_clear([own[n] for n in seen & own.keys()])]
    promising.sort(key=lambda candidate: -on_seen[candidate])
    remedies = []
    for each in {c.kind: c for c in reversed(promising)}.values():
        effect = priced[each]
        held_out = [gain for segment, gain in gains[each].items() if segment not in seen]
        if effect.gain < 0 and _is_clear(held_out):
            old = None if each.replaces is None else pair.rules[each.replaces]
            changed = sorted(effect.changed, key=lambda v: -gains[each][v.segment])
            remedy = Remedy(
                each.kind,
                each.advice,
                old.path if old else editor.file_for_new_rules(),
                old.id if old else None,
                each.text,
                -effect.gain,
                sum(held_out),
                sum(gain > 0 for gain in gains[each].values()),
                sum(gain < 0 for gain in gains[each].values()),
                tuple(variant.segment + 1 for variant in changed),
                tuple(variant.output for variant in changed),
            )
            remedies.append(remedy)
    remedies.sort(key=lambda remedy: -remedy.gain)
    # An edit that mends only some of the segments that a better one does is no alternative.
    return [r for n, r in enumerate(remedies) if not any(_covers(b, r) for b in remedies[:n])]


def _covers(better: Remedy, other: Remedy) -> bool:
    changes = [{*zip(each.lines, each.outputs, strict=True)} for each in (better, other)]
    return changes[0] >= changes[1] and better.hurt <= other.hurt
