import gzip
import json

import pytest

from transect import TransectError
from transect.authoring.learning.wordlists import read_wordlist
from transect.corpus.tables import write_table
from transect.language.codes import parse_langs

ARTICLE = "n. 海鹦, (大西洋)角嘴海雀\\nvt. 给...充气; 吹\\n[动] 善知鸟"


def read(path):
    articles = read_wordlist(path, parse_langs("eng-zho"))
    return {a.word: [(gloss.text, gloss.pos) for gloss in a.glosses] for a in articles}


def test_every_layout_gives_the_same_glosses(write, tmp_path):
    write_table(tmp_path / "a.xlsx", ["Chinese", "English"], [[ARTICLE, "puffin"]])
    files = [
        write("list.json", json.dumps([{"w": "puffin", "t": ARTICLE, "f": 3}])),
        write("map.json.gz", gzip.compress(json.dumps({"puffin": ARTICLE}).encode())),
        write("ecdict.csv", f'word,phonetic,translation,frq\npuffin,,"{ARTICLE}",0\n'),
        write("plain.tsv", f"puffin\t{ARTICLE}\r\n".encode("utf-16")),
        write("rows.tsv", [f"puffin\t{sense}" for sense in ARTICLE.split("\\n")]),
        tmp_path / "a.xlsx",
    ]
    expected = [("海鹦", "NOUN"), ("角嘴海雀", "NOUN"), ("吹", "VERB"), ("善知鸟", "")]
    assert [read(file) for file in files] == [{"puffin": expected}] * len(files)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[{"w": "a", "t": "b"}, {"w": "c"}]', "entry 2 is not a word"),
        ("a.json", "3", "entry 1 is not a word"),
        ("a.json", "[]", "holds no word"),
        ("a.json.gz", "{}", "cannot be unpacked"),
        ("a.csv", "one\ncolumn\n", "two columns"),
    ],
)
def test_a_bad_dictionary_is_named(write, name, content, message):
    with pytest.raises(TransectError, match=rf"{name}.*{message}"):
        read(write(name, content))


def test_ecdicts_own_sample(data):
    assert ("丁苯", "") in read(data / "ecdict/ecdict.mini.csv")["butylbenzene"]
