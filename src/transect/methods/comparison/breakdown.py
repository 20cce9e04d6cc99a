"""Where systems differ: by length, domain and word frequency, and phrase by phrase."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from transect.corpus.testset import Segments
from transect.methods.comparison.measurement import Measurement
from transect.methods.comparison.scoring import Scorer
from transect.methods.comparison.slices import Slice, domain_groups, length_groups, score_slices
from transect.methods.comparison.wording import FrequencyBand, PhraseLists, Wording
from transect.metrics.tokenizers import SENTENCEPIECE, TOKENIZERS, choose_tokenizer


@dataclass(frozen=True)
class Breakdown:
    metric: str
    token: str
    """What lengths and frequencies count: `word` or `character`."""
    by_length: Sequence[Slice]
    by_domain: Sequence[Slice]
    by_frequency: Sequence[FrequencyBand]
    phrases: Mapping[str, PhraseLists]


def break_down(scorer: Scorer, outputs: Mapping[str, Segments], lead: Measurement) -> Breakdown:
    test_set, names = scorer.test_set, list(outputs)
    kept = sorted(set(range(len(test_set))) - set(scorer.left_out))

    def slices(groups: Mapping[str, Sequence[int]]) -> list[Slice]:
        return score_slices(names, lead, groups, scorer.documents, scorer.scoring.seed)

    domains = test_set.domains
    by_domain = slices(domain_groups({s: domains[s] for s in kept})) if domains else []
    if not scorer.references:
        return Breakdown(lead.name, "word", [], by_domain, [], {})

    # Present references move to the front, so that the first has every segment.
    rows = [sorted((r[s] for r in scorer.references), key=lambda t: not t.strip()) for s in kept]
    # Chinese is scored by characters, and spBLEU by pieces, but people think in words.
    tokenizer = scorer.tokenizer
    if tokenizer.name.startswith(SENTENCEPIECE):
        tokenizer = choose_tokenizer(None, test_set.target_language, scorer.references)
    if tokenizer.name == "zh":
        tokenizer = TOKENIZERS["zh-words"]
    wording = Wording(
        {name: [segments[s] for s in kept] for name, segments in outputs.items()},
        list(zip(*rows, strict=True)),
        tokenizer,
        [position + 1 for position in kept],
    )
    lengths = dict(zip(kept, wording.references[0].lengths.tolist(), strict=True))
    return Breakdown(
        lead.name,
        "character" if tokenizer.name == "char" else "word",
        slices(length_groups(lengths)),
        by_domain,
        wording.frequency_bands(),
        wording.phrase_lists(),
    )
