"""A pair with no words yet. It copies numbers and punctuation, and marks all else as unknown."""

from pathlib import Path
from tempfile import TemporaryDirectory

from transect.authoring.assembly.folder import Folder
from transect.authoring.dictionaries.writing import DECLARATION, dictionary_xml, entry_xml
from transect.authoring.tagging.tagset import read_tagset
from transect.authoring.tagging.training import train
from transect.engine.shallow.sources.dix import Pattern, Sides
from transect.language.codes import LanguagePair

_OPEN_CLASSES = ("n", "np", "adj", "adv", "vblex")
_CLOSED_CLASSES = ("vbser", "vbhaver", "vaux", "det", "prn", "pr", "cnjcoo", "cnjsub", "num", "ij")
_FEATURES = ("sg", "pl", "sp", "ND", "m", "f", "mf", "nt", "GD", "p1", "p2", "p3", "def", "ind")
_VERB_FORMS = ("inf", "pres", "past", "pp", "ger", "imp")
_COPIED = {
    "num": "[0-9]+([.,][0-9]+)*",
    "sent": r"[.\?!:;]",
    "cm": ",",
    "lpar": r"[\(\[]",
    "rpar": r"[\)\]]",
}
_SYMBOLS = tuple(
    dict.fromkeys((*_OPEN_CLASSES, *_CLOSED_CLASSES, *_FEATURES, *_VERB_FORMS, *_COPIED))
)

_RULES = f"""{DECLARATION}
<transfer>
  <section-def-cats>
    <def-cat n="word"><cat-item tags="*"/></def-cat>
  </section-def-cats>
  <section-def-attrs>
    <def-attr n="number">
      <attr-item tags="sg"/><attr-item tags="pl"/><attr-item tags="ND"/>
    </def-attr>
  </section-def-attrs>
  <section-def-vars>
    <def-var n="unused"/>
  </section-def-vars>
  <section-rules>
    <rule comment="A word whose number is still to be determined is singular">
      <pattern><pattern-item n="word"/></pattern>
      <action>
        <choose>
          <when>
            <test><equal><clip pos="1" side="tl" part="number"/><lit-tag v="ND"/></equal></test>
            <let><clip pos="1" side="tl" part="number"/><lit-tag v="sg"/></let>
          </when>
        </choose>
        <out><lu><clip pos="1" side="tl" part="whole"/></lu></out>
      </action>
    </rule>
  </section-rules>
</transfer>
"""


def fill_empty(folder: Folder, languages: LanguagePair) -> None:
    analyser, generator = (folder.add(f"{code}.dix", _monolingual()) for code in languages)
    tagset = folder.add(f"{languages.source}.tsx", _tagset(languages.source))
    folder.dictionary_stage("lt-proc", "automorf", "lr", analyser)
    model = folder.add_named(f"{languages}.prob", _untrained_model(folder.files[tagset]))
    folder.stage("apertium-tagger -g $2", model)
    folder.stage("apertium-pretransfer")
    folder.dictionary_stage(
        "lt-proc -b", "autobil", "lr", folder.add(f"{languages}.dix", _bilingual())
    )
    folder.rule_stage("apertium-transfer -b", folder.add(f"{languages}.t1x", _RULES))
    folder.dictionary_stage("lt-proc $1", "autogen", "rl", generator)


def _monolingual() -> str:
    number, *signs = (entry_xml([Pattern(e), Sides("", f"<{t}>")], {}) for t, e in _COPIED.items())
    nouns = [entry_xml([Sides("", "<n><sg>")], {}), entry_xml([Sides("s", "<n><pl>")], {})]
    example = '<!-- <e lm="cat"><i>cat</i><par n="noun"/></e> -->'
    sections = [("main", "standard", [example, number]), ("final", "inconditional", signs)]
    return dictionary_xml(_SYMBOLS, sections, [("noun", nouns)])


def _bilingual() -> str:
    copied = [entry_xml([Pattern(e), Sides(f"<{t}>", f"<{t}>")], {}) for t, e in _COPIED.items()]
    example = f"<!-- {entry_xml([Sides('cat<n>', 'gato<n>')], {})} -->"
    return dictionary_xml(_SYMBOLS, [("main", "standard", [example, *copied])])


def _tagset(language: str) -> str:
    labels = [
        f'    <def-label name="{pos.upper()}" closed="{str(pos in _CLOSED_CLASSES).lower()}">'
        f'<tags-item tags="{pos}"/><tags-item tags="{pos}.*"/></def-label>'
        for pos in (*_OPEN_CLASSES, *_CLOSED_CLASSES)
    ]
    opening = [DECLARATION, f'<tagger name="{language}">', "  <tagset>"]
    return "\n".join([*opening, *labels, "  </tagset>", "</tagger>", ""])


def _untrained_model(tagset: bytes) -> bytes:
    with TemporaryDirectory() as name:
        definition, model = Path(name, "tagset"), Path(name, "model")
        definition.write_bytes(tagset)
        train(read_tagset(definition), (), ["./.<sent>"], (), 0, model, None)
        return model.read_bytes()
