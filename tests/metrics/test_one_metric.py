"""Every method takes a metric as a name, a spec, an object or a function."""

import pytest

from tests.rulebase.toy import ToyEngine, zipf_language
from transect import FunctionMetric, MeanMetric, TransectError, blame, evaluate, growth, score
from transect.metrics import catalogue
from transect.metrics.catalogue import open_metrics, prepare_metric


def shared_words(sources, outputs, references):
    pairs = zip(outputs, references, strict=True)
    return [len(set(output.split()) & set(reference.split())) for output, reference in pairs]


class WordsLeft(MeanMetric):
    """Counts the source's words that are still in the output."""

    name = "left"
    higher_is_better = False
    needs_sources = True
    needs_references = False

    def __init__(self, argument=""):
        self.argument, self.asked = argument, []

    def score_segments(self, sources, outputs, references):
        self.asked += outputs
        return shared_words(references, outputs, sources)


@pytest.fixture
def with_spec(monkeypatch):
    monkeypatch.setitem(catalogue.METRICS_WITH_ARGUMENT, "left", WordsLeft)


@pytest.fixture(scope="module")
def language():
    lines, sources, references = zipf_language(words=30, segments=40)
    return ToyEngine("\n".join(lines)), sources, references


def test_an_argument_keeps_its_case_spaces_and_commas(with_spec):
    metrics = open_metrics(["BLEU chrF,Left:/My Models/a,B#x:1, TER", "bleu", shared_words])
    assert [metric.name for metric in metrics] == ["bleu", "chrf", "left", "ter", "shared_words"]
    assert metrics[2].argument == "/My Models/a,B#x:1"


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        ("blue", "unknown metric 'blue'"),
        ("bleu:4", "takes no argument"),
        (lambda output, reference: 1, "three lists"),
        (lambda sources, outputs, references: [1], "1 scores, but there are 2"),
        (lambda sources, outputs, references: [None, None], "no finite mean"),
        (WordsLeft, r"write WordsLeft\(\)"),
        (WordsLeft(), "needs the source text"),
        (3, "not 3"),
    ],
)
def test_a_bad_metric_is_explained(metric, message):
    with pytest.raises(TransectError, match=message):
        score(["a", "b"], ["a", "b"], metrics=[metric])


def test_score_takes_every_form_at_once():
    prepared_elsewhere = prepare_metric("ter", [["x"]])
    metrics = ["chrf", shared_words, WordsLeft(), prepared_elsewhere]
    scores = score(["a b", "c s"], ["a b", "c d"], sources=["r", "s"], metrics=metrics)
    values = {name: each.value for name, each in scores.systems[0].scores.items()}
    assert (values["shared_words"], values["left"], values["ter"]) == (1.5, 0.5, 25)


def test_evaluate_ranks_without_references_and_scores_equal_outputs_once():
    metric = WordsLeft()
    systems = {"copy": ["r", "s"], "half": ["r", "d"]}
    found = evaluate(systems, sources=["r", "s"], metrics=[metric], skip=["coverage"])
    assert found.best_first == ["half", "copy"]
    assert sorted(metric.asked) == ["d", "r", "s"]


def test_blame_prices_rules_by_a_function(language):
    engine, sources, references = language
    priced = blame(engine, sources, references, metric=shared_words)
    best = max(priced.rules, key=lambda rule: rule.gain)
    number = [rule.id for rule in engine.rules].index(best.id)
    with_rule, without = (
        sum(shared_words(sources, engine.translate(sources, off), references))
        for off in (frozenset(), frozenset([number]))
    )
    assert best.gain == pytest.approx((with_rule - without) / len(sources)) != 0

    turned = FunctionMetric(shared_words, "errors", higher_is_better=False)
    losses = blame(engine, sources, references, metric=turned)
    assert min(rule.gain for rule in losses.rules) == pytest.approx(-best.gain)


def test_blame_and_growth_need_no_references_if_the_metric_needs_none(language, with_spec):
    engine, sources, _ = language
    priced = blame(engine, sources, metric="left:X")
    assert priced.metric == "left" and priced.unreferenced == 0
    assert max(rule.gain for rule in priced.rules) > 0
    points = growth(engine, sources, metric=WordsLeft(), steps=5).points
    assert points[0].score > points[-1].score == 0
    with pytest.raises(TransectError, match="needs a reference"):
        blame(engine, sources)
