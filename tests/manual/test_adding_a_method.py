"""The docs' example of a method works once it is in the list."""

import re
from pathlib import Path

import transect
from transect.evaluation import api, result

PAGE = Path(__file__).parents[2] / "docs/architecture.md"


def test_one_line_brings_a_method_into_the_report(monkeypatch):
    example = {"__name__": __name__}
    exec(re.search(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)[1], example)
    for module in (api, result):
        monkeypatch.setattr(module, "METHODS", (*module.METHODS, example["SHOUTING"]))
    found = transect.evaluate({"a": ["Ja.", "Nein!"]}, sources=["Yes.", "No."], skip="coverage")
    assert found.to_data()["shouting"] == {"segments": {"a": [2]}}
    assert '<a href="#shouting">Shouting</a>' in found.to_html()
