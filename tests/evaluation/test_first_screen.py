"""What an evaluation's report puts first, and where its links lead."""

from tests.pages import follow, marked, open_report
from transect import evaluate
from transect.evaluation.fixes import front_fixes
from transect.report.document import Fix
from transect.report.segments import Selection


def test_a_shortlisted_systems_common_error_comes_before_a_leaders_rare_one():
    counts = {"first": 3, "second": 2, "third": 1, "shortlisted": 190, "hopeless": 600}
    fixes = [
        Fix("Errors", name, "", Selection(name, range(1, count + 1)), name, blocking=True)
        for name, count in counts.items()
    ]
    front = front_fixes(fixes, list(counts), ["first", "shortlisted"])
    assert [fix.system for fix in front[:3]] == ["shortlisted", "first", "second"]


def test_a_comparison_marks_differences_and_an_error_marks_its_words(page, tmp_path):
    sources = ["The ticket costs 50 euros.", "The house is small."]
    references = ["Die Karte kostet 50 Euro.", "Das Haus ist klein."]
    outputs = {"old": references, "new": ["Die Karte kostet 15 Euro.", "Das Haus ist winzig."]}
    evaluation = evaluate(outputs, references, sources=sources, langs="en-de", skip="coverage")
    open_report(page, evaluation, tmp_path)
    follow(page, page.locator(".figure").get_by_role("link", name="new"))
    assert {"klein", "winzig"} <= marked(page)
    page.go_back()
    assert follow(page, page.locator(".fixes a").first) == [1]
    assert all("50" in words or "15" in words for words in marked(page)) and marked(page)
