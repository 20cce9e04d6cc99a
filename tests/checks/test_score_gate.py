"""`score` gates on errors as `evaluate` does."""

from transect import score


def test_changed_digits_fail_the_gate_although_they_score_better():
    sources = [f"The ticket for the train to town costs {n}7 euros today." for n in range(2, 32)]
    references = [f"Die Zugfahrkarte in die Stadt kostet heute {n}7 Euro." for n in range(2, 32)]
    rival = [f"Das Ticket für den Zug zur Stadt kostet heute {n}7 Euro." for n in range(2, 32)]
    changed = [text.replace("7 Euro", "3 Euro") for text in references]
    systems = {"rival": rival, "changed": changed}
    found = score(systems, references, sources=sources, langs="en-de", fail_if_worse=True)
    assert found.systems[1].scores["chrf"].gain > 0
    assert "more number errors than rival" in found.gate_failures[0]
