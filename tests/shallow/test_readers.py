"""Damaged files and odd text give a result or a TransectError, and quickly."""

from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from transect import InputError, TransectError, load_pair
from transect.engine.shallow.modes import read_mode
from transect.engine.shallow.stage_range import StageRange, stream_pieces
from transect.engine.shallow.stream import parse_stream, write_stream

COMPILED = [
    "eus-eng.automorf.bin",
    "eus-eng.prob",
    "eus-eng.autobil.bin",
    "eus-eng.autolex.bin",
    "eus-eng.autogen.bin",
    "eus-eng.autopgen.bin",
]
SOURCE = ["Buru berriak sagar bat jan du, Miren Zorb katuak 12."]
reusing_files = settings(
    max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
edits = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 2), st.binary(max_size=2)), min_size=1, max_size=3
)
stream_text = st.lists(
    st.sampled_from(
        [*"^$/\\[]{}<>*@#+~ \0=", "etxe", "<n>", "<2>", "^a<det><sg>$", "^x<V><sg>{", "}$"]
    ),
    max_size=14,
).map("".join)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TRANSECT_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("name", COMPILED)
@pytest.mark.parametrize("damage", ["empty", "cut", "foreign", "text"])
def test_a_bad_file_is_named(tiny_copy, name, damage):
    content = (tiny_copy / name).read_bytes()
    other = COMPILED[0] if name in ("eus-eng.prob", "eus-eng.autolex.bin") else "eus-eng.prob"
    damaged = {
        "empty": b"",
        "cut": content[: len(content) // 2],
        "foreign": (tiny_copy / other).read_bytes(),
        "text": b"<dictionary/>\n" * 1000,
    }
    (tiny_copy / name).write_bytes(damaged[damage])
    with pytest.raises(InputError) as raised:
        load_pair(tiny_copy).translate(SOURCE)
    assert raised.value.path.endswith(name)


def test_a_huge_count_is_refused_before_anything_is_made(tiny_copy):
    (tiny_copy / COMPILED[0]).write_bytes(b"LTTB" + bytes(8) + b"\xff" * 4)
    with pytest.raises(InputError, match="not a dictionary"):
        load_pair(tiny_copy).translate(SOURCE)


def test_a_loop_that_reads_nothing_is_refused(tiny_copy):
    symbols, one_looping_state = b"\0\0\1\0\x40\x61", b"\0\0\1\1\0\0"
    name = b"\x09" + b"".join(bytes([0x40, code]) for code in b"@standard")
    (tiny_copy / COMPILED[0]).write_bytes(symbols + b"\1" + name + one_looping_state)
    with pytest.raises(TransectError, match=r"automorf\.bin.*loops without reading"):
        load_pair(tiny_copy).translate(SOURCE)


@pytest.mark.parametrize("name", COMPILED)
@reusing_files
@given(edits=edits)
def test_fuzz_compiled_files(tiny_built, tiny_copy, name, edits):
    content = bytearray((tiny_built / name).read_bytes())
    for place, removed, added in edits:
        at = int(place * len(content))
        content[at : at + (removed or len(added))] = added
    (tiny_copy / name).write_bytes(content)
    with suppress(TransectError):
        assert len(load_pair(tiny_copy).translate(SOURCE)) == 1


@settings(max_examples=200)
@given(text=stream_text)
def test_fuzz_streams(tiny, text):
    assert write_stream(parse_stream(text)) == text
    for stage in tiny.stage_names:
        with suppress(TransectError):
            (pieces,) = stream_pieces([[text]], "stream")
            assert len(StageRange(tiny, stage)(pieces)) == len(pieces)


@reusing_files
@given(text=st.text("lt-proc|'\"$1 -b;\\\n\0a.", max_size=30))
def test_fuzz_modes(write, text):
    with suppress(TransectError):
        assert read_mode(write("xx-yy.mode", text)).commands


@settings(max_examples=200)
@given(st.text(st.characters(exclude_categories=["Cs", "M"], exclude_characters="\n\0\xad.?!,")))
def test_text_without_known_words_comes_back_unchanged(tiny, text):
    from transect.corpus.text import normalise

    text = normalise(text)
    (analysed,) = StageRange(tiny, last="analysis")([text])
    if analysed.count("<") - analysed.count("\\<") == 1:
        assert tiny.translate([text]) == [text]


@pytest.mark.parametrize("piece", ["a", "1", "1 ", "egun ", "{", "[", "\\", "katuak ", "x-"])
def test_very_long_lines(tiny, piece):
    """Work that grew with the square of the length would not end."""
    (output,) = tiny.translate([piece * 60_000])
    assert len(output) >= 60_000


def test_a_damaged_cache_is_rebuilt(tiny_copy, tmp_path):
    expected = load_pair(tiny_copy).translate(SOURCE)
    for slot in (tmp_path / "cache" / "pairs").iterdir():
        slot.write_bytes(slot.read_bytes()[:-9])
    assert load_pair(tiny_copy).translate(SOURCE) == expected


def test_an_edit_is_seen_at_once(tiny_copy):
    rules = tiny_copy / "apertium-eus-eng.eus-eng.t1x"
    assert load_pair(tiny_copy).translate(["etxe bat"]) == ["a house"]
    rules.write_text(rules.read_text().replace('tags="det.ind"', 'tags="det.xyz"'))
    assert load_pair(tiny_copy).translate(["etxe bat"]) == ["house a"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('part="number"', 'part="nmber"', 'the attribute "nmber" is not defined'),
        ('<pattern-item n="one"', '<pattern-item n="two"', 'the category "two" is not defined'),
        ('<lit v="have"/>', "<have/>", "<have> is not a value"),
        ("</transfer>", "", "not well-formed XML"),
    ],
)
def test_a_fault_in_rules_names_its_line(tiny_copy, old, new, cause):
    rules = tiny_copy / "apertium-eus-eng.eus-eng.t1x"
    text = rules.read_text()
    rules.write_text(text.replace(old, new, 1))
    with pytest.raises(InputError, match=cause) as raised:
        load_pair(tiny_copy).translate(SOURCE)
    assert 0 <= raised.value.line - text[: text.index(old)].count("\n") - 1 <= 1


def test_a_literal_in_rules_stays_text(tiny_copy):
    rules = tiny_copy / "apertium-eus-eng.eus-eng.t1x"
    rules.write_text(rules.read_text().replace('<lit v="have"/>', """<lit v="'+str(1)+'"/>"""))
    assert load_pair(tiny_copy).translate(["jan du"]) == ["'+str(1)+' eaten"]
