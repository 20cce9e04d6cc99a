import pytest

from transect import TransectError
from transect.authoring.dictionaries.analyses_only import read_analyses
from transect.engine.shallow.sources.dix import Sides, parse_dictionary
from transect.engine.shallow.sources.places import Document

PLURAL = '<e><p><l>s</l><r><s n="n"/><s n="pl"/></r></p></e>'
DICTIONARY = f"""<?xml version="1.0" encoding="ISO-8859-1"?>
<dictionary><pardefs>
  <pardef n="a">{PLURAL} <!-- </e> <pardef n="old"> -->
    <e r="LR"><p><l>es</l><r><s n="n"/><s n="pl"/></r></p></e></pardef>
  <pardef n="ñ">{PLURAL}
    <e><p><l>x<b/>y</l><r><s n="n"/><s n="pl"/></r></p></e>
    <e><i>é</i><par n="a"/></e></pardef>
</pardefs><section id="main" type="standard">
  <e lm="año" r="RL"><p><l>año</l><r>año</r></p><par n="ñ"/></e>
</section></dictionary>"""


def analyses(dictionary):
    return [
        (
            group.name,
            {
                (
                    *(part.right if isinstance(part, Sides) else part for part in entry.parts),
                    *(entry.attributes.get(name) for name in ("r", "alt")),
                )
                for entry in group.entries
            },
        )
        for group in (*dictionary.paradigms, *dictionary.sections)
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("\n", "\r\n"),
        ('"', "'"),
        ("</e>\n", "</e >\n"),
        ("</e></pardef>", "</e ></pardef >"),
        ("<pardefs>", '<pardefs><pardef n="empty"/>'),
        (f'"ñ">{PLURAL}', f'"ñ"><group alt="x"><e><i>z</i></e>{PLURAL}<e><i>w</i></e></group>'),
    ],
)
def test_the_analyses_are_those_of_the_whole_file(old, new):
    document = Document("x.dix", DICTIONARY.replace(old, new).encode("latin-1"))
    assert analyses(read_analyses(document)) == analyses(parse_dictionary(document))


def test_an_entry_that_repeats_is_read_once():
    first, second = read_analyses(Document("x.dix", DICTIONARY.encode("latin-1"))).paradigms
    assert len(second.entries) == 2
    assert first.entries[0] is second.entries[0]


def test_a_fault_has_its_line_in_the_whole_file():
    damaged = DICTIONARY.replace("<i>é</i>", "<q/>").encode("latin-1")
    with pytest.raises(TransectError, match=r"x\.dix:7: <q> does not belong"):
        read_analyses(Document("x.dix", damaged))
