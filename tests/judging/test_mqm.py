"""MQM's weights, answers and results."""

import csv
from collections import defaultdict
from statistics import fmean

import pytest

from transect.metrics.mqm import WMT_TYPOLOGY


@pytest.fixture(scope="module")
def ted(data):
    """The errors that Google's professional raters marked, by system and segment."""
    errors = defaultdict(lambda: defaultdict(list))
    with (data / "mqm-ted-ende/mqm_ted_ende.tsv").open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE):
            own = errors[row["system"]][row["seg_id"]]
            if row["category"] != "No-error":
                own.append((row["category"], row["severity"]))
    return errors


def test_the_default_weights_give_the_published_means(ted):
    def mean(system):
        return fmean(sum(WMT_TYPOLOGY.weight(*e) for e in own) for own in ted[system].values())

    assert [mean("Facebook-AI"), mean("Nemo")] == pytest.approx([1.056, 2.141], abs=0.0005)


def test_categories_are_found_as_people_write_them():
    assert WMT_TYPOLOGY.weight("Non-translation!", "Major") == 25
    assert WMT_TYPOLOGY.weight("fluency / punctuation", "minor") == 0.1
    assert WMT_TYPOLOGY.find("omission") == "Accuracy/Omission"
    assert WMT_TYPOLOGY.find("Accuracy") is None
