"""Localisation files as test sets, outputs and things to check."""

import csv
import json
import re
from pathlib import Path

import pytest
import yaml

import transect as api
from transect import InputError, Reading, check_files, load_test_set
from transect.corpus.formats import load_outputs, read_outputs
from transect.corpus.localisation.locales import language_in

RUSSIAN_RULE = (
    "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : "
    "n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;"
)


def xliff(*units, target="de"):
    body = "\n".join(
        f'<trans-unit id="{key}" {"".join(rest)}><source>{source}</source>'
        + ("" if text is None else f"<target>{text}</target>")
        + "</trans-unit>"
        for key, source, text, *rest in units
    )
    head = f'<xliff version="1.2"><file source-language="en" target-language="{target}"><body>'
    return f"{head}\n{body}\n</body></file></xliff>"


def po(entries, language="ru", rule=RUSSIAN_RULE):
    return f'msgid ""\nmsgstr "Language: {language}\\nPlural-Forms: {rule}\\n"\n\n{entries}\n'


def srt(*cues):
    return "\n".join(
        f"{n}\n00:00:{start:02},000 --> 00:00:{end:02},000\n{text}\n"
        for n, (start, end, text) in enumerate(cues, start=1)
    )


def errors(checks):
    return [(e.id, e.kind, e.line) for system in checks.systems for e in system.errors]


def xcstrings(**texts):
    localisations = {code: {"stringUnit": {"value": text}} for code, text in texts.items()}
    entries = {"greeting": {"localizations": localisations}}
    return json.dumps({"sourceLanguage": "en", "strings": entries}, indent=1)


ANDROID = '<resources>\n<string name="greeting">{}</string>\n</resources>'
HELLO, BROKEN = "Hello, %1$s!", "Grüß dich!"


@pytest.mark.parametrize(
    ("english", "german", "layout", "line"),
    [
        ("en.json", "de.json", '{{\n"greeting": "{}"}}', 2),
        ("en/app.json", "de/app.json", '{{"list": ["a"],\n\n"greeting": "{}"}}', 3),
        ("_locales/en/m.json", "_locales/de/m.json", '{{"greeting": {{\n"message": "{}"}}}}', 2),
        (
            "app_en.arb",
            "app_de.arb",
            '{{"@greeting": {{"description": "a"}},\n"greeting": "{}"}}',
            2,
        ),
        ("m.en.yaml", "m.de.yaml", "# note\ngreeting: '{}'", 2),
        ("M.properties", "M_de.properties", "# note\n\ngreeting = \\\n  {}", 3),
        ("Base.lproj/L.strings", "de.lproj/L.strings", '/* a\nb */\n"greeting" = "{}";', 3),
        ("values/strings.xml", "values-de/strings.xml", ANDROID, 2),
    ],
)
def test_each_layout_is_found_and_matched_by_key(write, tmp_path, english, german, layout, line):
    source, path = write(english, layout.format(HELLO)), write(german, layout.format(BROKEN))
    write("package.json", '{"name": "no translation"}')
    for named in (tmp_path, path, source):
        (system,) = check_files(named).systems
        (error,) = system.errors
        assert (system.name, error.file, error.line) == ("de", str(path), line)
        assert (error.id, error.kind, error.source) == ("greeting", "placeholder", HELLO)
    test_set = load_test_set(source=source, references=[path])
    assert (test_set.sources[-1], test_set.first_references()[-1]) == (HELLO, BROKEN)
    assert test_set.target_language == "de"


@pytest.mark.parametrize(
    ("name", "content", "key"),
    [
        ("a.xlf", xliff(("greeting", HELLO, BROKEN)), "greeting"),
        (
            "a.xlf",
            '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="de"><file>'
            f'<unit id="greeting"><segment><source>{HELLO}</source><target>{BROKEN}</target>'
            "</segment></unit></file></xliff>",
            "greeting",
        ),
        ("a.po", po(f'msgid "{HELLO}"\nmsgstr "{BROKEN}"', "de"), HELLO),
        ("a.xcstrings", xcstrings(en=HELLO, de=BROKEN), "greeting"),
    ],
)
def test_a_bilingual_file_is_a_source_and_an_output(write, tmp_path, name, content, key):
    path = write(name, content)
    ((found_key, kind, line),) = errors(check_files(path))
    assert (found_key, kind) == (key, "placeholder")
    assert "Gr" in content.split("\n")[line - 1]
    reference = write("ref.txt", [BROKEN])
    test_set = load_test_set(path, references=[reference])
    (system,) = api.evaluate([], test_set, skip=["coverage"]).to_data()["systems"]
    assert system["name"].startswith("a") and system["scores"]["chrf"]["value"] == 100


def test_markup_and_missing_units_earn_no_score(write, transect):
    units = [(n, f'Press <g id="1">button {n}</g>.', f'Taste <g id="1">{n}</g>.') for n in range(5)]
    reference = write("ref.xlf", xliff(*units))
    plain = write(
        "plain.xlf", xliff(*((n, f"Press button {n}.", f"Taste {n}.") for n in (4, 2, 0, 1, 3)))
    )
    empty = write("empty.xlf", xliff(*((n, source, None) for n, source, _ in units)))
    done = transect("score", plain, empty, "-r", reference, "-m", "chrf", "--json")
    assert [system["scores"]["chrf"]["value"] for system in done.json["systems"]] == [100, 0]
    assert "5 units have no translation, counted as empty" in done.stderr


def test_the_same_ids_with_other_sources_are_another_document(write):
    test_set = load_test_set(write("a.xlf", xliff((1, "The cat", "Katze"))))
    with pytest.raises(InputError, match=r"b\.xlf:2: 1 has the source 'A dog'"):
        load_outputs(write("b.xlf", xliff((1, "A dog", "Hund"))), test_set)


def test_inline_codes_reach_the_checks_as_placeholders(write):
    source = 'Open <g id="1">it</g><x id="2"/> now'
    path = write(
        "a.xlf", xliff((1, source, '<x id="2"/>Öffne <g id="1">es</g>'), (2, source, "Öffne es"))
    )
    assert set(errors(check_files(path))) == {("2", "placeholder", 3)}


def test_segments_of_cat_tools_are_checked_apart_and_counted_once(write):
    def segments(*texts):
        return "".join(f'<mrk mtype="seg" mid="{n}">\n {t}</mrk>' for n, t in enumerate(texts))

    unit = (
        '<trans-unit id="u"><source>Yes. Take %d.</source>'
        f"<seg-source>{segments('Yes.', 'Take %d.')}</seg-source>"
        f"<target>{segments('Ja.', 'Nimm.')}</target></trans-unit>"
    )
    path = write("a.sdlxliff", xliff().replace("<body>", f"<body>{unit}"))
    (system,) = check_files(path).systems
    assert (system.checked, [e.source for e in system.errors]) == (1, ["Take %d."])
    assert load_test_set(path).first_references() == ["Ja. Nimm."]


def test_missing_surplus_and_untranslatable_units(write):
    def strings(**texts):
        brand = '<string name="brand" translatable="false">Acme Cloud Drive for Teams</string>'
        own = "".join(f'\n<string name="{k}">{text}</string>' for k, text in texts.items())
        return f"<resources>{brand}{own}</resources>"

    source = write("values/s.xml", strings(a="Save", b="Open"))
    path = write("values-fr/s.xml", strings(c="Fermer", a='"L\'enregistrer"'))
    (system,) = check_files(path).systems
    assert (system.checked, system.errors, system.units.not_to_translate) == (1, [], 1)
    assert (system.units.missing, system.units.surplus) == (["b"], ["c"])
    places = [(each.id, each.file, each.line) for each in system.warnings]
    assert places == [("b", str(source), 3), ("c", str(path), 2)]
    assert errors(check_files(path, severity="empty=error")) == [("b", "empty", 3)]
    found = read_outputs(path, load_test_set(source=source))
    assert found.outputs == {"": ["L'enregistrer", ""]} and len(found.notes) == 2


def test_a_fuzzy_entry_is_reported_and_is_no_reference(write):
    path = write(
        "ru.po", po('#, fuzzy\nmsgid "Delete %s"\nmsgstr "Открыть"\n\nmsgid "No"\nmsgstr "Нет"')
    )
    (system,) = check_files(path).systems
    assert (system.units.fuzzy, system.errors) == (["Delete %s"], [])
    assert load_test_set(path).first_references() == ["", "Нет"]


def plural_entry(*forms):
    written = "".join(f'\nmsgstr[{index}] "{form}"' for index, form in enumerate(forms))
    return f'msgid "One file"\nmsgid_plural "%d files"{written}'


@pytest.mark.parametrize(
    ("forms", "found"),
    [
        (["%d файл", "%d файла", "%d файлов"], []),
        (["%d файл", "%d файла", "Много файлов"], [("placeholder", 8)]),
        (["%d файл", "", "%d файлов"], [("plural", 6)]),
        (["%d файл", "%d файла"], [("plural", 6)]),
    ],
)
def test_each_form_in_po_is_held_against_its_own_source(write, forms, found):
    checks = check_files(write("ru.po", po(plural_entry(*forms))))
    assert [error[1:] for error in errors(checks)] == found


def test_a_rule_with_too_few_forms_for_the_language(write):
    path = write("ru.po", po(plural_entry("%d файл", "%d файлов"), rule="nplurals=2; plural=n!=1;"))
    assert errors(check_files(path)) == [("One file", "plural", 6)]


def icu(**forms):
    branches = " ".join(f"{name.replace('is', '=')} {{{text}}}" for name, text in forms.items())
    return {"files": f"{{n, plural, {branches}}}"}


ENGLISH_ICU = icu(is1="One file in {folder}", other="# files in {folder}")
ENGLISH_KEYS = {"files_one": "{{count}} file", "files_other": "{{count}} files"}


@pytest.mark.parametrize(
    ("english", "language", "translated", "kinds"),
    [
        (ENGLISH_ICU, "ja", icu(other="{folder}に#件"), []),
        (ENGLISH_ICU, "ja", {"files": "{folder}に{n}件"}, []),
        (ENGLISH_ICU, "de", icu(one="Eine Datei in {folder}", other="# Dateien in {folder}"), []),
        (ENGLISH_ICU, "de", icu(one="Eine Datei", other="# Dateien in {folder}"), ["placeholder"]),
        (ENGLISH_ICU, "pl", icu(one="Plik w {folder}", other="# plików w {folder}"), ["plural"]),
        (ENGLISH_ICU, "de", {"files": "{n, plural, one {Datei} other {#"}, ["placeholder"]),
        (ENGLISH_KEYS, "ja", {"files_other": "{{count}}件"}, []),
        (ENGLISH_KEYS, "de", {"files_other": "{{count}} Dateien"}, ["plural"]),
        (ENGLISH_KEYS, "pl", {f"files_{f}": "{{count}} pl." for f in ("one", "few", "many")}, []),
        (
            {"a": "In %num% minutes."},
            "cs",
            {"a": "Za %num% minutu.|Za %num% minuty.|Za %num% minut."},
            [],
        ),
        ({"a": "%num% cat|%num% cats"}, "de", {"a": "%num% Katze|Viele Katzen"}, ["placeholder"]),
        ({"a": "{0} No cats|]0,Inf[ %num% cats"}, "ja", {"a": "%num%匹"}, []),
        ({"why": {"other": "Other"}, "step_one": "Go"}, "pl", {"why": {"other": "Inny"}}, []),
    ],
)
def test_plurals_in_json(write, english, language, translated, kinds):
    write("en.json", json.dumps(english))
    checks = check_files(write(f"{language}.json", json.dumps(translated)))
    assert [kind for _, kind, _ in errors(checks)] == kinds
    assert checks.systems[0].checked == len(translated)


def test_a_score_takes_the_target_languages_forms(write):
    source = write("en.yml", "en:\n  files:\n    one: a file\n    other: files")
    reference = write("no.yml", "no:\n  files: {one: fil, few: filer, other: filene}")
    test_set = load_test_set(source=source, references=[reference])
    assert test_set.sources == ["a file", "files", "files"] and test_set.langs == ("en", "no")
    output = write("mt.yml", "no:\n  files: {other: x, one: y}")
    assert load_outputs(output, test_set) == {"": ["y", "x", "x"]}


def test_a_source_that_is_only_a_key(write):
    path = write("messages.de.xlf", xliff(("h1", "cart.has_2_items", "Leer, %name%")))
    alone = check_files(path)
    assert not errors(alone) and "only a key" in alone.notes[0]
    assert load_test_set(path).sources is None
    write("messages.en.xlf", xliff(("h2", "cart.has_2_items", "Empty, %user%"), target="en"))
    assert errors(check_files(path)) == [("cart.has_2_items", "placeholder", 2)]


def test_a_stated_limit(write):
    limit = 'maxwidth="8" size-unit="char"'
    path = write("a.xlf", xliff((1, "Save", "Speichern", limit), (2, "Open %s", "Öffne %s", limit)))
    assert errors(check_files(path)) == [("1", "length", 2)]
    write("values/s.xml", ANDROID.format("Save").replace("\n", "<!-- [CHAR LIMIT=8] -->", 1))
    (system,) = check_files(write("values-de/s.xml", ANDROID.format("Speichern"))).systems
    assert [(each.kind, each.severity) for each in system.findings] == [("length", "warning")]


def test_subtitles_are_matched_by_time(write):
    source = write(
        "film.en.srt", srt((1, 3, "It is"), (3, 5, "<i>late.</i>"), (7, 9, "Go."), (11, 12, "No."))
    )
    long = "Nein, nein, nein, das wollen wir auf gar keinen Fall so haben."
    german = write("film.de.srt", srt((1, 5, "Es ist\nspät."), (11, 12, long), (20, 22, "Ende")))
    test_set = load_test_set(source=source, references=[german])
    assert test_set.sources == ["It is late.", "Go.", "No."]
    assert test_set.first_references() == ["Es ist spät.", "", long]
    vtt = "WEBVTT\n\nNOTE x\n\na\n00:07.000 --> 00:09.000 line:0\n<v Al>Geh &amp; lauf.\n\nb\n"
    assert load_outputs(write("mt.vtt", vtt), test_set) == {"": ["", "Geh & lauf.", ""]}
    checks = check_files(german)
    assert ("00:00:11.000", "length", 8) in errors(checks)
    units = checks.systems[0].units
    assert (units.missing, units.surplus) == (["00:00:07.000"], ["00:00:20.000"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("de.po", 'msgid "a"\nmsgstr "b', r"de\.po:2: not valid PO"),
        ("de.po", 'msgid "a"\n\nmsgid "b"\nmsgstr "c"', r"de\.po:1: .*no msgstr"),
        ("de.po", 'msgid "a"\nmsgstr "b"\n<<<<<<< HEAD', r"de\.po:3: not valid PO"),
        ("de.po", po("", rule="nplurals=2; plural=open(n);"), "Plural-Forms"),
        ("de.strings", '"a" = "b"\n"c" = "d";', r"de\.strings:1: expected"),
        ("de.yml", "a: b\n c: d", r"de\.yml:2: not valid YAML"),
        ("de.yml", "a: &x [*x]", "nested too deeply"),
        ("de.json", '{"a": "b",\n}', r"de\.json:2:1: not valid JSON"),
        ("de.srt", "1\n00:00:01,000 --> soon\nHi", r"de\.srt:2: these times"),
        ("de.xlf", "<html/>", "expected <xliff>"),
        ("de.xcstrings", "[]", "not a string catalogue"),
        ("de.properties", "a=b\nc=\\u12", r"de\.properties:2:"),
    ],
)
def test_a_broken_file_is_named_with_its_line(write, name, content, message):
    with pytest.raises(InputError, match=message):
        check_files(write(name, content))


def test_po_declares_its_encoding(write):
    text = po('msgid "Door"\nmsgstr "Tür"', "de\\nContent-Type: text/plain; charset=ISO-8859-1")
    assert load_test_set(write("de.po", text.encode("latin-1"))).first_references() == ["Tür"]


def test_a_catalogue_of_many_languages(write):
    path = write("L.xcstrings", xcstrings(en="Yes", de="Ja", fr="Oui"))
    assert [system.name for system in check_files(path).systems] == ["de", "fr"]
    assert [system.name for system in check_files(path, langs="en-fr").systems] == ["fr"]
    assert load_test_set(path, reading=Reading(languages=("en", "fr"))).first_references() == [
        "Oui"
    ]
    with pytest.raises(InputError, match="has text in de, fr"):
        load_test_set(path)


def test_languages_in_names():
    names = ["pt_BR", "pt-rBR", "b+sr+Latn", "sr@latin", "zh-Hant", "es-419", "fil", "app", "night"]
    tags = ["pt-BR", "pt-BR", "sr-Latn", "sr-Latn", "zh-Hant", "es-419", "fil", None, None]
    assert list(map(language_in, names)) == tags


def test_a_folder_gives_a_table_by_language(write, tmp_path, transect):
    for language, text in (("en", "Hi, {name}"), ("de", "Hallo, {name}"), ("fr", "Salut, {nom}")):
        for name in ("app", "id"):  # the latter is no Indonesian
            write(f"locales/{language}/{name}.json", json.dumps({"hi": text}))
    write("locales/de/main.ftl", "hi = Hallo")
    printed = transect("check", "locales", cwd=tmp_path, status=1).stdout
    assert "locales/fr/app.json:1 (hi): error [placeholder]" in printed
    assert re.search(
        r"\nde +2 +2 +0 +0 +0 +0 +0 *\nfr +2 +2 +0 +0 +0 +2 +0 +placeholder 2", printed
    )
    assert "Not checked" in printed and "main.ftl" in printed


def test_a_baseline_serves_a_folder_and_its_files(write, tmp_path):
    for language, text in (("en", "Hi, {name}"), ("de", "Hallo"), ("fr", "Salut")):
        path = write(f"locales/{language}.json", json.dumps({"hi": text}))
    baseline = tmp_path / "accepted.json"
    check_files(path.parent, baseline=baseline, update_baseline=True)
    assert check_files(path, baseline=baseline).passed and not check_files(path).passed


def test_the_hook_takes_localisation_files_alone():
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    taken = ["po/de.po", "src/locales/de/app.json", "res/values-de/strings.xml", "M_de.properties"]
    others = ["package.json", ".github/ci.yml", "res/layout/main.xml", "gradle.properties"]
    assert [name for name in (*taken, *others) if re.search(hook["files"], name)] == taken


def test_real_files_have_their_published_counts_and_few_errors(data):
    folder = data / "localisation"
    with (folder / "counts.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if "tbx" not in row["file"]]
    wrong = checked = 0
    for row in rows:
        path = folder / row["file"]
        systems = check_files(path).systems
        if is_source := all(system.units.file != str(path) for system in systems):
            systems = check_files(path, source=path).systems
        for system in systems:
            stated = re.search(rf"\b{system.name}=(\d+)", row["notes"])
            translated = stated[1] if stated else row["non_empty"] or row["units"]
            assert (system.units.total, system.units.translated) == (
                int(row["units"]),
                int(translated),
            )
            if not is_source and "calibre" not in row["file"]:  # whose targets are copies
                checked += system.checked
                wrong += len({error.id for error in system.errors})
    assert checked > 9000 and wrong <= 0.02 * checked


def test_what_plain_text_hides_is_still_checked(write):
    source = 'Open <bx id="1"/>it<ex id="1"/>'
    limit = 'maxwidth="3" size-unit="char"'
    units = [(1, source, "Öffne es"), (2, source, 'Öffne <ex id="1"/>es<bx id="1"/>')]
    path = write("mt.xlf", xliff(*units, (3, "Yes", "Jawohl", limit)))
    expected = {("1", "placeholder", 2), ("2", "placeholder", 3), ("3", "length", 4)}
    assert set(errors(check_files(path))) == expected
    assert set(errors(api.check(sources=load_test_set(path)))) == expected


def test_projects_with_no_english_file(write, tmp_path):
    write("a/fr.json", json.dumps({"hi": "Salut, {nom}", "bye": "Adieu"}))
    write("a/de.json", json.dumps({"hi": "Hallo"}))
    checks = check_files(tmp_path / "a")
    assert errors(checks) == [("hi", "placeholder", 1)] and "fr.json" in checks.notes[0]
    assert check_files(tmp_path / "a", source_language="de").systems[0].name == "fr"
    natural = write("b/de.json", json.dumps({"Hi, {name}": "Hallo"}))
    assert errors(check_files(natural.parent)) == [("Hi, {name}", "placeholder", 1)]


def test_bilingual_systems_need_no_test_set(write, tmp_path, transect):
    first, second = (write(f"{n}.xlf", xliff((1, "The cat", n))) for n in ("Katze", "Hund"))
    systems = "--system", first, "--system", second
    transect("judge", "new", *systems, "--db", "j.db", cwd=tmp_path)
    transect("judge", "export", "sheets", "--db", "j.db", "--format", "csv", cwd=tmp_path)
    sheet = next((tmp_path / "sheets").glob("*.csv")).read_text()
    assert all(text in sheet for text in ("The cat", "Katze", "Hund")) and "<" not in sheet


def test_subtitles_that_are_cut_differently_are_scored_as_one(write, transect):
    def subtitles(name, cues):
        times = "00:00:{:02},000 --> 00:00:{:02},000"
        blocks = (f"{n}\n{times.format(a, b)}\n{t}\n" for n, (a, b, t) in enumerate(cues, start=1))
        return write(name, "\n".join(blocks))

    last = (9, 12, "Dann gehen wir heim.")
    reference = subtitles("ref.srt", [(1, 3, "Wir gehen heute"), (3, 6, "in den Garten."), last])
    whole = subtitles("whole.srt", [(1, 6, "Wir gehen heute in den Garten."), last])
    short = subtitles("short.srt", [(1, 3, "Wir gehen heute"), last])
    found = transect("score", whole, short, "-r", reference, "-m", "chrf", "--json").json
    scores = [system["scores"]["chrf"]["value"] for system in found["systems"]]
    assert scores[0] == 100 and scores[1] < 80
    assert "3 subtitles were joined into 2" in found["notes"][0]
