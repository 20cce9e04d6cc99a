"""A table that is updated after an edit must be the one that compiling gives."""

import random
from pathlib import Path

import pytest

from transect import InputError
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
def test_random_edits_give_what_compiling_gives(name, reverse):
    rng, build, spliced = random.Random(name), Build(reverse), 0
    old = Document(EXAMPLE / f"apertium-eus-eng.{name}.dix")
    old = old.with_text(old.text.replace("<r/>", "<r>k</r>"))
    table = compile_dictionary(old, build)
    for _ in range(250):
        new = old.with_text(edited(old.text, rng))
        updated = updated_table(table, old, new, build)
        try:
            compiled = compile_dictionary(new, build)
        except InputError:
            assert updated is None, new.text
            continue
        if updated:
            assert updated == compiled, new.text
            assert list(updated.first_uses) == list(compiled.first_uses)
            spliced += 1
        old, table = new, compiled
    assert spliced > 20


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
