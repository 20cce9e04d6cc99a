"""Grammar rules in `--explain`, `--without`, `blame`, `--since` and `growth`."""

import pickle
import random
import subprocess

import pytest

import transect as api
from benchmarks.random_grammars import RandomGrammar
from tests.rulebase.conftest import Checkout
from tests.sources.conftest import SourceFolder
from transect.engine.shallow.grammar.loading import load_source
from transect.engine.shallow.grammar.readings import Format
from transect.engine.shallow.grammar.stage import Disambiguator
from transect.engine.shallow.stream import parse_stream

GRAMMAR = """DELIMITERS = "<.>" ;
LIST Transitive = "ukan" ;
SECTION
SELECT:subject (post)
    IF (0 (pl)) (*1 ("<du>")) ;
REMOVE (post) IF (*1 ("<daude>")) ;
REMOVE (nothing) ;
"""
NAME = "apertium-eus-eng.eus-eng.rlx"
SUBJECT, PLURAL = "Katu<n>+a<det><sg>+k<post>", "Katu<n>+a<det><pl>"


def add_grammar(folder, text=GRAMMAR):
    modes = folder.path / "modes.xml"
    anchor = '<program name="apertium-tagger'
    step = '<program name="cg-proc -w"><file name="eus-eng.rlx.bin"/></program>'
    modes.write_text(modes.read_text().replace(anchor, step + anchor))
    folder.file("eus-eng.rlx").write_text(text)
    return folder


def rejections(folder, segment, **options):
    (explanation,) = api.explain(folder.path, segment, **options)
    return {(r.source, r.analysis, r.by) for word in explanation.words for r in word.rejected}


def test_explain_names_the_rule_or_the_tagger_that_rejected_each_reading(folder):
    add_grammar(folder)
    assert rejections(folder, "Katuak ogia jan du.") == {("Katuak", PLURAL, f"{NAME}:4")}
    assert rejections(folder, "Katuak etxean daude.") == {("Katuak", SUBJECT, f"{NAME}:6")}
    without = rejections(folder, "Katuak ogia jan du.", without=[f"{NAME}:4"])
    assert without == {("Katuak", PLURAL, "tagger")}


def test_the_command_shows_them_as_text_and_as_json(folder, transect):
    add_grammar(folder)
    command, text = ("translate", folder.path, "--explain"), "Katuak ogia jan du.\n"
    assert f"    rejected {PLURAL}  by {NAME}:4\n" in transect(*command, stdin=text).stdout
    result = transect(*command, "--json", stdin=text).json
    cat = next(word for word in result["segments"][0]["words"] if word["text"] == "cat")
    rule = f"{NAME}:4"
    assert cat["rejected"] == [
        {"source": "Katuak", "analysis": PLURAL, "stage": "grammar", "rule": rule}
    ]
    assert rule in cat["rules"]
    described = result["rules"][rule]
    assert (described["kind"], described["last_line"]) == ("grammar", 5)
    assert described["text"].startswith("SELECT:subject (post)\n")


def test_words_that_a_rule_adds_or_removes_keep_their_story(folder):
    rules = 'REMCOHORT ("oso") ;\nADDCOHORT ("<gaur>" "gaur" adv) BEFORE ("kaixo") ;\n'
    (explanation,) = api.explain(add_grammar(folder, rules).path, "oso kaixo")
    story = {
        (word.text, *word.source): [rule.id for rule in word.rules if rule.kind == "grammar"]
        for word in explanation.words
    }
    assert story == {("today",): [f"{NAME}:2"], ("hello", "kaixo"): [], ("", "oso"): [f"{NAME}:1"]}


def test_a_compiled_grammar_has_rules_by_their_line(folder, program):
    add_grammar(folder)
    command = [program("cg-comp"), folder.file("eus-eng.rlx"), folder.path / "eus-eng.rlx.bin"]
    subprocess.run(command, check=True, capture_output=True)
    folder.file("eus-eng.rlx").unlink()
    assert rejections(folder, "Katuak etxean daude.") == {("Katuak", SUBJECT, "eus-eng.rlx.bin:6")}
    rule = next(rule for rule in api.load_pair(folder.path).rules if rule.kind == "grammar")
    assert rule.summary == 'SELECT:subject (post) IF (0 (pl)) (1* ("<du>"))'


def test_included_files_and_shared_lines_have_ids_of_their_own(folder, transect):
    add_grammar(folder, "INCLUDE more.rlx ;\n")
    (folder.path / "more.rlx").write_text("\nREMOVE (x) ; REMOVE (post) ;\n")
    assert rejections(folder, "Katuak jan du.") == {("Katuak", SUBJECT, "more.rlx:2:14")}
    done = transect("translate", folder.path, "--without", "more.rlx:2:14", stdin="Katuak jan du.")
    assert (done.stdout, done.stderr) == ("The cat has eaten.\n", "")
    (folder.path / "more.rlx").write_text("\n\nREMOVE (pl) ;\n")
    assert rejections(folder, "Katuak jan du.") == {("Katuak", PLURAL, "more.rlx:3")}
    packed = pickle.dumps(api.load_pair(folder.path))
    (folder.path / "more.rlx").unlink()
    assert pickle.loads(packed).translate(["Katuak daude."]) == ["The cat are."]


def test_garbage_in_the_grammar_stops_the_command(folder, transect):
    add_grammar(folder, GRAMMAR + "garbage\n")
    assert f"{NAME}:8:1: " in transect("translate", folder.path, stdin="Kaixo", status=2).stderr


@pytest.mark.parametrize("seed", range(12))
def test_off_is_as_good_as_deleted_and_only_rules_asked_about_matter(seed, tmp_path):
    def stage(lines):
        return Disambiguator(load_source({tmp_path / "a.rlx": "\n".join(lines).encode()}), Format())

    generator = RandomGrammar(seed, sub_readings=True)
    lines, stream = generator.source(12).split("\n"), parse_stream(generator.stream())
    whole = stage(lines)
    places, asked = whole.indexed.grammar.places, set()
    output = whole.run(stream, lambda rule: not asked.add(rule))
    assert output == whole.run(stream, asked.__contains__) != stream
    off = set(random.Random(seed).sample(sorted(asked), 2))
    gone = {places[rule].line for rule in off}
    deleted = stage(line for number, line in enumerate(lines, 1) if number not in gone)
    assert whole.run(stream, lambda rule: rule not in off) == deleted(stream) != output


def test_a_rule_whose_failed_test_stops_another_is_consulted(folder):
    rules = "REMOVE (post) IF (0 (n)) ;\nREMOVE (post) IF (0/* (n)) ;\n"
    pair = api.load_pair(add_grammar(folder, rules).path)
    first = next(number for number, rule in enumerate(pair.rules) if rule.id == f"{NAME}:1")
    text = pair.prepare(["Katuak jan du."])
    trace, without = text.trace(0), text.trace(0, {first})
    assert first in trace.consulted - trace.applied
    assert (trace.output, without.output) == ("The cat has eaten.", "The cats has eaten.")


def test_blame_and_growth_price_grammar_rules(folder):
    add_grammar(folder, GRAMMAR.replace("SELECT:subject", "REMOVE:subject"))
    texts = folder.sources, folder.references
    result = api.blame(folder.path, *texts)
    verdicts = {rule.id: rule.verdict for rule in result.rules if rule.kind == "grammar"}
    assert verdicts == {f"{NAME}:4": "unproven", f"{NAME}:6": "neutral", f"{NAME}:7": "never fired"}
    assert (result.rules[0].id, result.rules[0].hurt) == (f"{NAME}:4", 7)
    grown = api.growth(folder.path, *texts, kinds=["grammar"], steps=3)
    assert grown.experiment.advanced_rules == 3
    assert grown.points[0].score > grown.points[-1].score


@pytest.mark.parametrize(
    ("old", "new"), [("SELECT:subject", "REMOVE:subject"), ("Wanted = post", "Wanted = pl")]
)
def test_the_gate_names_a_harmful_edit_to_a_rule_or_its_set(program, tmp_path, transect, old, new):
    checkout = Checkout(program("git"), tmp_path / "repository")
    text = GRAMMAR.replace('Transitive = "ukan"', "Wanted = post").replace("t (post)", "t Wanted")
    pair = add_grammar(SourceFolder(checkout.folder / "pair"), text)
    checkout.commit()
    pair.replace("eus-eng.rlx", old, new)
    pair.replace("eus-eng.rlx", "SECTION", "# all lines move\nSECTION")
    files = ("-s", pair.path / "text.eus", "-r", pair.path / "text.eng")
    result = transect("blame", pair.path, *files, "--since", "HEAD", "--gate", "--json", status=1)
    (rule,) = result.json["rules"]
    assert (rule["id"], rule["change"], rule["kind"]) == (f"{NAME}:5", "changed", "grammar")
    assert rule["gain"] == result.json["gain"] < 0


def test_a_built_grammar_is_not_taken_for_an_edit(program, tmp_path, transect):
    checkout = Checkout(program("git"), tmp_path / "repository")
    pair = add_grammar(SourceFolder(checkout.folder / "pair"))
    source = pair.file("eus-eng.rlx").rename(tmp_path / "elsewhere.rlx")
    checkout.commit()
    command = [program("cg-comp"), source, pair.path / "eus-eng.rlx.bin"]
    subprocess.run(command, check=True, capture_output=True)
    changes = api.blame_since(pair.path, "HEAD", pair.sources)
    assert (changes.passes(), changes.not_compared, changes.rules) == (True, (), ())
