import re
import subprocess

import pytest

from transect import TransectError, check_pair, translate
from transect.authoring.dictionaries.compiled import compiled_vocabulary
from transect.authoring.dictionaries.language import Language

BILINGUAL, BASQUE, ENGLISH, RULES, SELECTION = (
    f"apertium-eus-eng.{end}"
    for end in ("eus-eng.dix", "eus.dix", "eng.dix", "eus-eng.t1x", "eus-eng.lrx")
)
NOUN = '<s n="n"/>'


def plant(path, before, text):
    """Put a line before the last `before`, and give its number."""
    head, mark, tail = path.read_text().rpartition(before)
    path.write_text(f"{head}\n{text}\n{mark}{tail}")
    return head.count("\n") + 2


def pair_of(left, right):
    return f"<e><p><l>{left}</l><r>{right}</r></p></e>"


def rule(*categories, action=""):
    items = "".join(f'<pattern-item n="{name}"/>' for name in categories)
    return f"<rule><pattern>{items}</pattern><action>{action}</action></rule>"


@pytest.fixture
def tiny_pair(tiny_pair):
    """The example's mass nouns get a plural, so that one missing entry is its only fault."""
    path = tiny_pair / ENGLISH
    path.write_text(path.read_text().replace('<par n="water__n"/>', '<par n="house__n"/>'))
    return tiny_pair


@pytest.fixture
def clean_pair(tiny_pair):
    plant(tiny_pair / BILINGUAL, "</section>", pair_of(f"zuhaitz{NOUN}", f"mountain{NOUN}"))
    return tiny_pair


def test_the_exit_status_follows_the_faults(tiny_pair, transect):
    done = transect("pair", "check", tiny_pair, status=1)
    assert f"{BASQUE}:109: zuhaitz<n> has no bilingual entry." in done.stdout
    assert "55 bilingual entries and 16 transfer rules" in done.stdout
    plant(tiny_pair / BILINGUAL, "</section>", pair_of(f"zuhaitz{NOUN}", f"mountain{NOUN}"))
    assert transect("pair", "check", tiny_pair, "--json").json["findings"] == []


@pytest.mark.parametrize(
    ("file", "before", "text", "kind"),
    [
        (BASQUE, "</section>", pair_of("su", f"su{NOUN}"), "untranslated"),
        (BASQUE, "</section>", pair_of("etxez", f'etxe{NOUN}<j/>z<s n="post"/>'), "untranslated"),
        (BASQUE, "</section>", '<e><i>su</i><par n="lost"/></e>', "undefined-paradigm"),
        (BASQUE, "</section>", f"<e><re>[a</re><i>{NOUN}</i></e>", "invalid"),
        (BILINGUAL, "</section>", pair_of(f"su{NOUN}", 'x<s n="lost"/>'), "undefined-symbol"),
        (BILINGUAL, "</section>", pair_of(f"etxe{NOUN}", f"house{NOUN}"), "duplicate"),
        (BILINGUAL, "</section>", pair_of(f"etxe{NOUN}", f"town{NOUN}"), "competing"),
        (
            BILINGUAL,
            "</section>",
            f"<e><p><l>etxe</l><r>house</r></p><i>{NOUN}</i></e>",
            "duplicate",
        ),
        (
            BILINGUAL,
            "</section>",
            pair_of(f"etxe{NOUN}", f"town{NOUN}").replace("<e>", '<e w="0.0">'),
            "competing",
        ),
        (
            RULES,
            "</action>",
            '<append n="lost"><lit v="a"/></append>',
            "undefined-name",
        ),
        (BILINGUAL, "</section>", pair_of(f"buru{NOUN}", f"chief{NOUN}"), "may-not-generate"),
        (BILINGUAL, "</section>", pair_of(f"su{NOUN}", f"cat{NOUN}"), "unused-entry"),
        (ENGLISH, "</section>", pair_of("catz", f'cat{NOUN}<s n="pl"/>'), "competing"),
        (RULES, "</section-rules>", rule("lost"), "undefined-name"),
        (
            SELECTION,
            "</rules>",
            '<rule><match lemma="buru"><select lemma="brain"/></match></rule>',
            "unreachable-rule",
        ),
    ],
)
def test_each_planted_fault_is_found_at_its_line(clean_pair, file, before, text, kind):
    line = plant(clean_pair / file, before, text)
    found = [(f.kind, f.file, f.line) for f in check_pair(clean_pair).findings]
    assert (kind, str(clean_pair / file), line) in found
    assert {place[1:] for place in found} == {(str(clean_pair / file), line)}


def test_two_forms_are_a_fault_only_where_an_input_gives_both(clean_pair, transect):
    plant(
        clean_pair / ENGLISH, "</section>", pair_of("ox", f"ox{NOUN}") + pair_of("oks", f"ox{NOUN}")
    )
    plant(clean_pair / ENGLISH, "</section>", pair_of("oxe", f"ox{NOUN}"))
    plant(clean_pair / BILINGUAL, "</section>", pair_of(f"etxe{NOUN}", f"town{NOUN}"))
    result = check_pair(clean_pair)
    assert {f.kind for f in result.findings} == {"competing"} and result.faults == 0
    text = transect("pair", "check", clean_pair, "--most", "1").stdout
    assert f"competing: {len(result.findings)} warnings (1 of {len(result.findings)})" in text
    line = plant(clean_pair / ENGLISH, "</section>", pair_of("catz", f'cat{NOUN}<s n="pl"/>'))
    (fault,) = (each for each in check_pair(clean_pair).findings if each.fault)
    assert fault.line == line and fault.input.startswith("katu") and "/cat" in fault.output


def test_a_rule_written_twice_is_only_a_warning(clean_pair):
    first = re.search(r"<rule[ >].*?</rule>", (clean_pair / RULES).read_text(), re.DOTALL)[0]
    line = plant(clean_pair / RULES, "</section-rules>", first)
    (finding,) = check_pair(clean_pair).findings
    assert (finding.kind, finding.line, finding.fault) == ("duplicate", line, False)


def test_rules_are_unreachable_only_when_earlier_ones_take_everything(clean_pair):
    path = clean_pair / RULES
    categories = {
        "a": '<cat-item tags="adv"/>',
        "b": '<cat-item tags="ij"/>',
        "ab": '<cat-item tags="adv"/><cat-item tags="ij"/>',
        "wider": '<cat-item tags="*"/>',
        "capital": '<cat-item lemma="Oso" tags="adv"/>',
        "absent": '<cat-item tags="abbr"/>',
    }
    for name, items in categories.items():
        plant(path, "</section-def-cats>", f'<def-cat n="{name}">{items}</def-cat>')
    rules = [rule("b", "b", action="<reject-current-rule/>"), rule("b", "b"), rule("a", "a")]
    rules += [rule("b", "a"), rule("ab", "a"), rule("wider", "a"), rule("capital"), rule("absent")]
    lines = [plant(path, "</section-rules>", each) for each in rules]
    findings = check_pair(clean_pair).findings
    assert [finding.line for finding in findings] == [lines[4], lines[6], lines[7]]
    assert f"{lines[2]}, {lines[3]}" in findings[0].message


def test_a_corpus_ranks_the_findings(tiny_pair):
    path = tiny_pair / BILINGUAL
    path.write_text(path.read_text().replace("<r>cat<", "<r>kitten<"))
    for corpus, expected in (
        (["Katuak.", "Katua eta zuhaitza."], [("kitten<n>", 2), ("zuhaitz<n>", 1)]),
        (["Zuhaitza eta zuhaitzak."], [("zuhaitz<n>", 2), ("kitten<n>", 0)]),
    ):
        findings = check_pair(tiny_pair, corpus=corpus).findings
        assert [(finding.subject, finding.frequency) for finding in findings] == expected


def test_a_duplicate_fails_nothing(clean_pair, transect):
    plant(clean_pair / BILINGUAL, "</section>", pair_of(f"etxe{NOUN}", f"house{NOUN}"))
    assert "In all: 1 warning." in transect("pair", "check", clean_pair).stdout


@pytest.mark.parametrize("every_form", [False, True])
def test_testvoc_finds_a_form_that_only_the_rules_ask_for(clean_pair, every_form):
    """The dictionaries agree on these words, but the generator has no plural for them."""
    lines = set()
    for basque, english in (("ogi", "bread"), ("mendi", "mountain")):
        path = clean_pair / BILINGUAL
        head, _, tail = path.read_text().partition(f"{basque}{NOUN}</l><r>{english}<")
        path.write_text(f"{head}{basque}{NOUN}</l><r>x{english}<{tail}")
        lines.add(head.count("\n") + 1)
        plant(clean_pair / ENGLISH, "</section>", pair_of("x", f'x{english}{NOUN}<s n="sg"/>'))
    findings = check_pair(clean_pair, testvoc=every_form).findings
    assert {(f.kind, f.line) for f in findings} == {("not-generated", line) for line in lines}
    for finding in findings:
        assert "#x" in finding.output == translate(clean_pair, finding.input, marks=True)


def test_what_the_rules_mend_is_not_reported(clean_pair):
    path, tag = clean_pair / BILINGUAL, '<s n="ij"/>'
    path.write_text(path.read_text().replace(f"<r>hello{tag}", f'<r>hello{tag}<s n="ind"/>'))
    (finding,) = check_pair(clean_pair).findings
    assert (finding.input, finding.output) == ("kaixo", "#hello")
    word = '<lu><clip pos="1" side="tl" part="lem"/><lit-tag v="ij"/></lu>'
    chunk = f'<out><chunk name="x"><tags><tag><lit-tag v="x"/></tag></tags>{word}</chunk></out>'
    category = '<def-cat n="greeting"><cat-item lemma="kaixo" tags="ij"/></def-cat>'
    plant(clean_pair / RULES, "</section-def-cats>", category)
    plant(clean_pair / RULES, "</section-rules>", rule("greeting", action=chunk))
    assert check_pair(clean_pair).findings == []


def test_a_semantic_pair_is_checked(write, transect):
    folder = write("mine/pair.toml", 'extends = "eng-zho"').parent
    rules = write("mine/my.rules", ["zorb = 甲", "zorb = 乙", "zorb = 甲"])
    result = check_pair(folder, corpus=["The blorf met Ann and a blorf."])
    assert [(each.word, each.occurrences) for each in result.words_to_add] == [("blorf", 2)]
    assert [(f.kind, f.line, f.fault, f.frequency) for f in result.findings] == [
        ("competing", 2, False, 0),
        ("duplicate", 3, False, 0),
    ]
    rules.write_text('a = "\nzorb = 甲\nb( = x\n')
    findings = transect("pair", "check", folder, "--json", status=1).json["findings"]
    assert [(each["kind"], each["line"]) for each in findings] == [("invalid", 1), ("invalid", 3)]
    rules.write_text("x (@animl) = 丙\ny :dobjj = 丁\nz -> >nowhere\n")
    assert [(f.kind, f.line) for f in check_pair(folder).findings] == [
        ("invalid", n) for n in (1, 2, 3)
    ]
    rules.write_text("open (ticket) = 甲\nopen (ticket) = 乙\nzorb = 丙\nzorb = 丁\n")
    assert [(f.kind, f.line) for f in check_pair(folder).findings] == [
        ("competing", 1),
        ("competing", 3),
    ]
    assert not {"甲", "丙"} & set(translate(folder, "I open the ticket and a zorb."))


def test_an_installed_pair_needs_its_sources():
    with pytest.raises(TransectError, match="`sources`"):
        check_pair("eu-en")


def test_source_and_compiled_dictionaries_give_the_same_words(dix, program, tmp_path):
    paradigms = {
        "case": [":", "ko:+ko<post>", "kok:+ko<post>+k<post>"],
        "noun": [":<n>{case}", "a:<n>+a<det.sg>{case}"],
        "verb": [":<vblex.inf>", "it:<vblex.imp>+it<prn>"],
        "out": [" out:# out"],
    }
    path = dix("x.dix", ["etxe:etxe{noun}", "take:take{verb}{out}"], paradigms)
    subprocess.run([program("lt-comp"), "lr", path, tmp_path / "x.bin"], check=True)
    expected = {"etxe n", "a det sg", "ko post", "k post", "it prn"}
    expected |= {"take# out vblex inf", "take# out vblex imp"}
    for words in (Language(path, "x").analysed, compiled_vocabulary(tmp_path / "x.bin", False)):
        assert {" ".join((w.lemma, *f)) for w in words.lexemes() for f in w.forms} == expected


@pytest.mark.accept
def test_basque_is_checked_from_its_compiled_analyser(data):
    check = check_pair("eu-en", sources=[data / "apertium" / "apertium-eu-en"])
    assert check.transfer_rules == 272
    assert "sarrera<n>" in {f.subject for f in check.findings if f.kind == "untranslated"}
