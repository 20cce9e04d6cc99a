"""A kernel gives the same whether Python runs it, on a few lines, or Numba has compiled it."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.metrics.test_against_sacrebleu import awkward
from transect.corpus import testset
from transect.corpus.text import read_segments
from transect.metrics import kernels
from transect.metrics.catalogue import prepare_metric
from transect.metrics.misalignment import find_misalignments

METRICS = ["bleu", "chrf", "chrf++", "nist"]


def both_ways(work):
    with pytest.MonkeyPatch.context() as patch:
        for allowance in (sys.maxsize, 0):
            patch.setattr(kernels, "_left_to_interpret", allowance)
            yield work()


def assert_same_statistics(name, outputs, references):
    def statistics():
        return prepare_metric(name, references, tokenizer="13a").statistics(outputs)

    np.testing.assert_array_equal(*both_ways(statistics))


@pytest.mark.parametrize("name", METRICS)
@given(st.lists(st.tuples(awkward, awkward, awkward), min_size=1, max_size=3))
def test_awkward_text(name, rows):
    outputs, *references = map(list, zip(*rows, strict=True))
    assert_same_statistics(name, outputs, [[f"{s}a" for s in each] for each in references])


@pytest.mark.parametrize("name", METRICS)
def test_counts_beyond_a_byte(name):
    assert_same_statistics(name, ["a b " * 400], [["a b c " * 300]])


def test_a_slip(data):
    lines = read_segments(data / "ntrex/newstest2019-ref.deu.txt")[:41]
    test_set = testset.TestSet(references={"reference": lines[:40]})
    outputs = {"late": lines[:20] + lines[21:]}
    interpreted, compiled = both_ways(lambda: find_misalignments(test_set, outputs))
    assert interpreted == compiled
    assert [(each.segment, each.offset) for each in compiled] == [(21, 1)]


@pytest.mark.parametrize(("lines", "loaded"), [(10, False), (2000, True)])
def test_numba_is_loaded_only_for_longer_texts(lines, loaded):
    program = (
        f"import sys, transect; text = ['The cat sat on mat %d.' % n for n in range({lines})]; "
        "transect.score([text], text); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == f"{loaded}\n"
