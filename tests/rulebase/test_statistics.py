from itertools import product

import numpy as np
import pytest
from scipy import stats

from transect.stats.discoveries import benjamini_hochberg, sign_flip_p
from transect.stats.forecasting import forecast, is_flattening
from transect.stats.regression import fit_line

SIZES = np.arange(85) * 100.0


def walk(random, gains, noise):
    return np.append(2.0, 2 + np.cumsum(gains + noise * random.standard_normal(len(gains))))


def test_the_line_agrees_with_scipy():
    scores = walk(np.random.default_rng(0), np.full(84, 0.01), 0.01)
    line, expected = fit_line(SIZES, scores), stats.linregress(SIZES, scores)
    assert (line.intercept, line.slope, line.r) == pytest.approx(
        (expected.intercept, expected.slope, expected.rvalue)
    )
    assert line.residual_deviation == pytest.approx(expected.stderr * SIZES.std() * 85**0.5)
    assert line.constant_half_width(0.99) == pytest.approx(2.5758 * line.residual_deviation, 1e-4)


def test_false_discovery_rates_agree_with_scipy():
    p_values = np.random.default_rng(0).random(200) ** 3
    assert benjamini_hochberg(p_values) == pytest.approx(stats.false_discovery_control(p_values))


def test_sign_flips_agree_with_enumeration():
    differences = np.array([-256, -100, -64, -30, 20, -8, 5, -1, 0])
    sums = np.array(list(product([-1, 1], repeat=9))) @ np.abs(differences)
    assert sign_flip_p(differences) == pytest.approx(np.mean(sums <= differences.sum()))
    assert sign_flip_p([-0.1] * 20) == 2**-20
    assert sign_flip_p([-1] * 170 + [1] * 130) == pytest.approx(stats.binom.cdf(130, 300, 0.5), 0.2)


def test_few_harmless_rules_are_called_harmful():
    random = np.random.default_rng(0)
    shares, found = [], 0
    for _ in range(20):
        shifts = np.repeat([0, -1.2], [90, 10])
        p_values = [sign_flip_p(shift + random.standard_t(3, 25)) for shift in shifts]
        called = benjamini_hochberg(p_values) <= 0.05
        shares.append(called[:90].sum() / max(called.sum(), 1))
        found += called[90:].sum()
    assert np.mean(shares) < 0.08
    assert found > 140


@pytest.mark.parametrize(
    ("shape", "curve"),
    [
        ("line", lambda x: x / 7000),
        ("logarithmic", lambda x: np.log1p(x / 300)),
        ("saturating", lambda x: 2 * x / (x + 1500)),
    ],
)
def test_the_backtest_finds_the_shape_and_the_band_holds(shape, curve):
    random = np.random.default_rng(1)
    gains = np.diff(curve(SIZES))
    clean = walk(random, gains, gains * 0.02)
    assert forecast(SIZES, clean, 0.99).curve.shape == shape
    assert is_flattening(SIZES, clean) == (shape != "line")
    held = []
    for _ in range(40):
        scores = walk(random, gains, np.sqrt(gains) * 0.06)
        low, high = forecast(SIZES[:67], scores[:67], 0.99).band(SIZES[67:])
        held.append((low <= scores[67:]) & (scores[67:] <= high))
    assert np.mean(held) >= 0.97


def test_a_band_over_rare_words_holds_and_shows_their_gain():
    """After the common words, a step gains what a few rules of very unequal worth happen to."""
    random, held, gaining = np.random.default_rng(2), [], 0
    for _ in range(60):
        gains = 0.6 * 0.5 ** np.arange(84) + random.gamma(1.5, 0.003, 84)
        scores = walk(random, gains, 0)
        low, high = forecast(SIZES[:67], scores[:67], 0.99).band(SIZES[67:])
        held.append((low <= scores[67:]) & (scores[67:] <= high))
        gaining += low[-1] > scores[66]
    assert np.mean(held) >= 0.97
    assert gaining >= 54
