"""A table that is updated after an edit must be the one that compiling gives."""

import random
from collections import Counter
from pathlib import Path

import pytest

from transect import InputError
from transect.engine.shallow.sources import hunks
from transect.engine.shallow.sources.compiling import compile_dictionary, updated_table
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.sources.variants import Build

EXAMPLE = Path(__file__).parents[2] / "examples/apertium-eus-eng"
LINES = (
    '<e><p><l>zu</l><r>qé<s n="n"/></r></p></e>',
    '<e w="1.5" r="LR"><i>x<s n="n"/></i></e><e r="RL"><i>y</i></e>',
    '<e><i>z</i><par n="house__n"/></e>',
    '<e v="a"><i>v</i></e>',
    "<e><re>[a-c]+</re></e>",
    "<e><i> space</i></e>",
    '<e><i><s n="lost"/></i></e>',
    '</section><section id="more" type="inconditional">',
    '</section><section id="main" type="standard">',
    "<!-- <e><i>gone</i></e> -->",
    "<!--",
    "-->",
    "<e>",
)


@pytest.fixture
def short_anchors(monkeypatch):
    """So that a small file has several hunks."""
    monkeypatch.setattr(hunks, "_ANCHOR", 30)


def compared(table, old, new, build):
    """The table of `new`, or None if it is invalid, and whether splicing gave it too."""
    updated = updated_table(table, old, new, build)
    try:
        compiled = compile_dictionary(new, build)
    except InputError:
        assert updated is None, new.text
        return None, False
    if updated:
        assert updated == compiled, new.text
        assert list(updated.first_uses) == list(compiled.first_uses)
    return compiled, bool(updated)


def edited(text, rng):
    lines = text.split("\n")
    at = rng.randrange(len(lines) // 3, len(lines))
    new = rng.choices(LINES, [6, 6, 6, *[1] * (len(LINES) - 3)], k=rng.randrange(3))
    if rng.random() < 0.2:
        new = [lines[at].replace("a", "o", 1)] if rng.random() < 0.5 else [f"<!--{lines[at]}-->"]
    lines[at : at + rng.randrange(3)] = new
    return "\n".join(lines)


@pytest.mark.parametrize("name", ["eng", "eus-eng"])
@pytest.mark.parametrize("reverse", [False, True])
def test_random_edits_give_what_compiling_gives(name, reverse, short_anchors):
    rng, build, spliced = random.Random(name), Build(reverse), 0
    old = Document(EXAMPLE / f"apertium-eus-eng.{name}.dix")
    old = old.with_text(old.text.replace("<r/>", "<r>k</r>"))
    table = compile_dictionary(old, build)
    for _ in range(250):
        new = old.with_text(edited(old.text, rng))
        if rng.random() < 0.4:
            new = old.with_text(edited(new.text, rng))
        compiled, is_spliced = compared(table, old, new, build)
        spliced += is_spliced
        if compiled:
            old, table = new, compiled
    assert spliced > 20


PARADIGM_LINES = (
    '<e><p><l>zu</l><r>qé<s n="n"/></r></p></e>',
    '<e w="2" r="LR"><i>x</i></e>',
    '<e r="RL"><i>y</i><par n="p1"/></e>',
    '<e v="a"><i>v</i></e><e v="b"><i>w</i></e>',
    '<e v="b"><i>v</i></e>',
    '</pardef><pardef n="NEW"><e><i>k</i></e>',
    '</pardef><pardef n="NEW"><e r="LR"><i>k</i><par n="p2"/></e>',
    '</pardef><pardef n="p3"><e><i>again</i></e>',
    '</pardef><pardef n="prefixes_n"><e><i>ex</i></e>',
    '<e><i>y</i><par n="p8"/></e>',
    "<e><i><prm/></i></e>",
    "<e><re>[a-c]+</re></e>",
    "<e><i/></e>",
    "<!--",
    "-->",
)


def with_paradigms():
    lines = ['<?xml version="1.0"?><dictionary><sdefs><sdef n="n"/></sdefs><pardefs>']
    for n in range(12):
        own = f'<e r="{"LR" if n % 4 == 3 else ""}"><i>s{n}<s n="n"/></i></e>'
        lines += [f'<pardef n="p{n}">', own, '<e v="a" r="LR"><i>t</i></e>', "</pardef>"]
    lines += [
        '</pardefs><section id="main" type="standard">',
        '<e><i>c</i><par n="p5" prm="o"/></e>',
    ]
    lines += [f'<e><i>w{n}</i><par n="p{n % 12}"/></e>' for n in range(60)]
    return [*lines, "<e><re>[0-9]+</re></e>", "</section></dictionary>"]


@pytest.mark.parametrize("reverse", [False, True])
def test_random_edits_to_paradigms_give_what_compiling_gives(reverse, short_anchors):
    rng, build, spliced = random.Random(1), Build(reverse), Counter()
    old = Document("words.metadix", "\n".join(with_paradigms()).encode())
    table = compile_dictionary(old, build)
    for _ in range(500):
        lines, at = with_paradigms(), rng.randrange(1, 50)
        written = rng.choices(PARADIGM_LINES, [*[4] * 7, *[1] * 8], k=rng.randrange(3))
        lines[at : at + rng.choice([0, 0, 1, 2, 4])] = written
        if has_word := rng.random() < 0.3:
            lines.insert(
                -5, f'<e><i>new</i><par n="{"NEW" if "NEW" in str(written) else "p1"}"/></e>'
            )
        new = Document(old.path, "\n".join(lines).encode())
        compiled, is_spliced = compared(table, old, new, build)
        if is_spliced:
            spliced[has_word, len(compiled.paradigms) > len(table.paradigms)] += 1
    assert len(spliced) == 4, spliced


def test_an_entry_added_at_the_end_of_a_section_is_spliced():
    text = "\n".join(with_paradigms()).replace(
        "<e><re>", '</section><section type="standard"><e><re>'
    )
    old = Document("words.dix", text.encode())
    new = Document(old.path, text.replace("</section>", "<e><i>z</i></e></section>", 1).encode())
    updated = updated_table(compile_dictionary(old, Build()), old, new, Build())
    assert updated == compile_dictionary(new, Build())


def test_entries_edited_far_apart_are_spliced():
    words = "".join(f'<e><i>word{n}<s n="n"/></i></e>\n' for n in range(3000))
    text = "\n".join(with_paradigms()).replace("<e><re>[0", f"{words}<e><re>[0")
    old = Document("words.dix", text.encode())
    for n in range(100, 3000, 300):
        text = text.replace(f"<i>word{n}<", "<i>other</i></e><e><i>added<")
    new = Document(old.path, text.encode())
    updated = updated_table(compile_dictionary(old, Build()), old, new, Build())
    assert updated == compile_dictionary(new, Build())


def test_an_entry_among_the_symbols_is_an_error_at_its_line():
    text = "\n".join(with_paradigms()).replace("</sdefs>", "\n\n<e><i>z</i></e></sdefs>")
    with pytest.raises(InputError, match=r"words.dix:3: <e> does not belong inside <sdefs>"):
        compile_dictionary(Document("words.dix", text.encode()), Build())


def test_an_entry_saved_in_another_encoding_is_left_to_the_compiler():
    old = Document(EXAMPLE / "apertium-eus-eng.eus-eng.dix")
    new = Document(old.path, old.content.replace(b"<r>street", b"<r>stra\xdfe"))
    assert updated_table(compile_dictionary(old, Build()), old, new, Build()) is None


@pytest.mark.parametrize("reverse", [False, True])
def test_a_prefix_paradigm_of_one_direction_gives_what_compiling_gives(reverse):
    words = [f'<e><i>w{n}<s n="{"n" if n % 2 else "v"}"/></i></e>' for n in range(40)]
    text = (
        '<dictionary><sdefs><sdef n="n"/><sdef n="v"/></sdefs><pardefs><pardef n="prefixes_n">'
        '<e r="LR"><i>ex</i></e></pardef></pardefs><section id="main" type="standard">'
        f"{''.join(words)}</section></dictionary>"
    )
    old, build = Document("words.metadix", text.encode()), Build(reverse)
    new = old.with_text(text.replace("w21", "other"))
    updated = updated_table(compile_dictionary(old, build), old, new, build)
    assert updated == (None if reverse else compile_dictionary(new, build))
