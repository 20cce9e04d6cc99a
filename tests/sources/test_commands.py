"""`translate --explain`, `blame` and `growth` on the example pair."""

import pytest

import transect as api
from tests.rulebase.conftest import Checkout
from tests.sources.conftest import SourceFolder
from transect.engine.pairs import load_pair
from transect.errors import TransectError


def words_of(folder, segment, **options):
    (explanation,) = api.explain(folder.path, segment, **options)
    return explanation, {word.text: word for word in explanation.words}


def test_each_word_has_its_source_analysis_and_applied_rules(folder):
    explanation, words = words_of(folder, "Buru berria herrira etorri da.")
    assert explanation.output == "The new boss has come to the town."
    assert [(word.text, *word.source) for word in explanation.words[:3]] == [
        ("The", "berria"),
        ("new", "berria"),
        ("boss", "Buru"),
    ]
    assert words["boss"].analyses == ("Buru<n>",)
    applied = [rule.id for rule in words["boss"].rules]
    boss, head = (folder.id_of("eus-eng.dix", f"<r>{word}<") for word in ("boss", "head"))
    winner, loser = (folder.id_of("eus-eng.lrx", f'weight="{weight}"') for weight in (1.0, 0.5))
    assert {boss, winner, folder.id_of("eng.dix", "boss")} < set(applied)
    assert not {head, loser} & set(applied)
    assert {(head, boss), (loser, winner)} <= {(s.rule.id, s.by.id) for s in explanation.shadowed}
    stages = list(dict.fromkeys(rule.stage for rule in words["boss"].rules))
    assert stages[:4] == ["analysis", "bilingual", "selection", "transfer"]


def test_a_word_that_a_rule_renames_keeps_its_source(folder):
    rule = """<section-rules><rule>
      <pattern><pattern-item n="adjective"/><pattern-item n="article"/></pattern>
      <action>
        <let><clip pos="1" side="tl" part="lem"/><lit v="some"/></let>
        <out><chunk name="renamed"><tags><tag><lit-tag v="X"/></tag></tags>
          <lu><clip pos="1" side="tl" part="lem"/><lit-tag v="det.ind"/></lu>
        </chunk></out>
      </action></rule>"""
    folder.replace("eus-eng.t1x", "<section-rules>", rule)
    _, words = words_of(folder, "handia")
    applied = {rule.id for rule in words["some"].rules}
    assert folder.id_of("eus-eng.dix", "<r>big<") in applied
    assert folder.id_of("eus-eng.dix", "<r>the<") not in applied


def test_growth_can_add_the_transfer_rules(folder):
    result = api.growth(folder.path, folder.sources, folder.references, kinds=["transfer"])
    assert result.experiment.advanced_rules == 16
    assert result.points[0].score < result.points[-1].score


def test_postgeneration_unknown_words_and_missing_entries(folder):
    folder.replace("eus-eng.dix", "<l>ume<", "<l>haur<")
    explanation, words = words_of(folder, "Umeak sagar bat jan du, Zorblat.")
    assert folder.id_of("post-eng.dix", "<r>an<") in [rule.id for rule in words["an"].rules]
    assert not any(rule.stage == "postgeneration" for rule in words["apple"].rules)
    assert (explanation.unknown, explanation.missing) == (("Zorblat",), ("Ume<n>",))


@pytest.mark.parametrize("segment", ["", "  ", "[a] ^b$ \\ <c> @d/e ~ {f}", "etxea\tetxea  .", "."])
def test_odd_text_is_explained_as_it_is_translated(folder, segment):
    explanation, _ = words_of(folder, segment)
    assert explanation.output == load_pair(folder.path).translate([segment])[0]
    assert all(word.text in explanation.output for word in explanation.words)


def test_explain_and_without_on_the_command_line(folder, transect):
    house = folder.id_of("eus-eng.dix", "<r>house<")
    shown = transect("translate", folder.path, "--explain", stdin="Hau etxea da.\n").stdout
    assert "house  <-  etxea  etxe<n>+a<det><sg>" in shown
    assert house in shown
    data = transect("translate", folder.path, "--explain", "--json", stdin="etxea\n\n").json
    assert [segment["output"] for segment in data["segments"]] == ["the house", ""]
    assert house in data["segments"][0]["words"][1]["rules"]
    assert data["rules"][house]["kind"] == "bilingual"
    without = transect("translate", folder.path, "--marks", "--without", house, stdin="etxea\n")
    assert without.stdout == "the @etxe\n"


def test_a_wrong_id_is_refused_with_the_right_one(folder):
    rule = folder.id_of("eus-eng.lrx", '"0.5"')
    inside = folder.id_of("eus-eng.lrx", '"head"')
    for wrong, advice in [(inside, rule), ("nothing.dix:3", "`sources`"), ("house", "FILE_NAME")]:
        with pytest.raises(TransectError, match=advice):
            api.explain(folder.path, "etxea", without=[wrong])


def test_blame_tells_harm_from_shadowing_and_idleness(folder, transect):
    folder.replace("eus-eng.lrx", 'weight="1.0"', 'weight="0.1"')
    files = ("-s", folder.path / "text.eus", "-r", folder.path / "text.eng")
    result = transect("blame", folder.path, *files, "-m", "ter", "--json").json
    rules = {rule["id"]: rule for rule in result["rules"]}
    default, context = (folder.id_of("eus-eng.lrx", f'"{weight}"') for weight in (0.5, 0.1))
    assert (rules[default]["verdict"], rules[default]["segments"]) == ("unproven", 1)
    assert rules[default]["gain"] < 0 < rules[folder.id_of("eus-eng.dix", "<r>house<")]["gain"]
    assert (rules[context]["verdict"], rules[context]["shadowed_by"]) == ("shadowed", [default])
    assert rules[folder.id_of("eus-eng.dix", "<r>today<")]["verdict"] == "never fired"
    assert {rule["kind"] for rule in rules.values()} == {"bilingual", "selection", "transfer"}


def test_workers_change_nothing(folder):
    arguments = (folder.path, folder.sources * 3, folder.references * 3)
    assert api.blame(*arguments, monolingual=True) == api.blame(
        *arguments, monolingual=True, jobs=2
    )


@pytest.fixture
def repository(folder, program, tmp_path):
    checkout = Checkout(program("git"), tmp_path / "work")
    return checkout, SourceFolder(checkout.folder / "pair")


def test_since_ties_edits_to_segments_and_gates(repository, transect):
    checkout, pair = repository
    checkout.commit()
    files = ("-s", pair.path / "text.eus", "-r", pair.path / "text.eng")
    pair.replace("eus-eng.dix", "<r>river<", "<r>table<")
    pair.replace("eus-eng.dix", "<section ", "<!-- all lines move -->\n<section ")
    pair.replace("eus-eng.lrx", 'weight="1.0"', 'weight="0.1"')
    pair.replace("post-eng.dix", "<e><i>o</i></e>", "")
    result = transect("blame", pair.path, *files, "--since", "HEAD", "--gate", "--json", status=1)
    assert {(r["change"], r["kind"], *r["lines"]) for r in result.json["rules"]} == {
        ("changed", "bilingual", 21),
        ("changed", "selection", 17),
        ("removed", "monolingual", 14),
    }
    assert result.json["gain"] < 0
    checkout.commit()
    assert api.blame_since(pair.path, "HEAD", pair.sources).passes()
    assert not api.blame_since(pair.path, "HEAD~1", pair.sources).passes()


@pytest.mark.parametrize("absolute", [True, False])
def test_since_follows_a_link_to_the_old_file(repository, absolute):
    checkout, pair = repository
    link = pair.file("eus-eng.dix")
    target = link.rename(checkout.folder / link.name)
    link.symlink_to(target if absolute else f"../{link.name}")
    checkout.commit()
    pair.replace("eus-eng.dix", "<r>river<", "<r>table<")
    changes = api.blame_since(pair.path, "HEAD", pair.sources)
    assert ([rule.lines for rule in changes.rules], changes.not_compared) == ([(21,)], ())


def test_since_names_the_files_that_it_could_not_compare(repository, tmp_path):
    checkout, pair = repository
    (checkout.folder / ".gitignore").write_text("*.lrx\n")
    (language := tmp_path / "apertium-eng").mkdir()
    pair.file("eng.dix").rename(language / "apertium-eng.eng.dix")
    pair.file("post-eng.dix").rename(tmp_path / "outside.dix")
    pair.file("post-eng.dix").symlink_to("../../outside.dix")
    checkout.commit()
    changes = api.blame_since(pair.path, "HEAD", pair.sources, sources=[language])
    names = ("apertium-eng.eng.dix", pair.file("eus-eng.lrx").name, pair.file("post-eng.dix").name)
    assert (changes.not_compared, changes.moved) == (names, ())
    assert f"does not hold them at HEAD: {', '.join(names)}" in changes.to_text()


def test_since_tells_of_a_bad_revision_in_the_users_terms(repository):
    checkout, pair = repository
    checkout.git("commit", "--allow-empty", "-qm", "Start")
    with pytest.raises(TransectError, match="none of the pair's rule files at HEAD"):
        api.blame_since(pair.path, "HEAD", pair.sources)
    pair.replace("eus-eng.dix", 'house<s n="n"', 'house<s n="typo"')
    checkout.commit()
    pair.replace("eus-eng.dix", '"typo"', '"n"')
    with pytest.raises(TransectError) as caught:
        api.blame_since(pair.path, "HEAD", pair.sources)
    assert str(caught.value).startswith(f"at HEAD: {pair.file('eus-eng.dix')}:24: the symbol")


def test_a_rising_error_rate_is_not_said_to_fall(repository, transect):
    checkout, pair = repository
    checkout.commit()
    pair.replace("eus-eng.lrx", 'weight="1.0"', 'weight="0.1"')
    files = ("-s", pair.path / "text.eus", "-r", pair.path / "text.eng", "-m", "ter")
    gated = transect("blame", pair.path, *files, "--since", "HEAD", "--gate", status=1)
    assert "the score got worse" in gated.stderr
    assert "1 rule worsens the score" in transect("blame", pair.path, *files).stdout


def test_segments_with_no_reference_are_not_counted_as_scored(folder):
    text = api.blame(folder.path, folder.sources, folder.references[:3] + [""] * 21).to_text()
    assert "on 3 segments. Of its" in text
    assert "leaves out 21 segments with no reference" in text


def test_growth_follows_the_order_of_commits(repository):
    checkout, pair = repository
    path = pair.file("eus-eng.dix")
    lines = path.read_text().split("\n")
    nouns = [n for n, line in enumerate(lines) if '<s n="n"/></l>' in line]
    scores = []
    for count in range(len(nouns), -1, -5):
        path.write_text("\n".join(x for n, x in enumerate(lines) if n not in nouns[:count]))
        checkout.commit()
        scores.append(api.blame(pair.path, pair.sources, pair.references).score)
    ids = {f"{path.name}:{n + 1}" for n in nouns}
    basic = [r.id for r in api.blame(pair.path, ["a"], ["a"]).rules if r.id not in ids]
    result = api.growth(pair.path, pair.sources, pair.references, basic=basic, steps=4, hold_out=0)
    assert result.experiment.order == "history"
    assert [point.score for point in result.points] == pytest.approx(scores)
