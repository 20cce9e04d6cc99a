"""Placeholders, markup and links."""

import pytest

ICU = "{n, plural, one {# file} other {# files}} in {folder}"


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("Hello, %s!", "Hallo, %s!"),
        ("%s has %d files", "%2$d Dateien hat %1$s"),
        ("%(name)s and %(name)s again", "Zweimal %(name)s"),
        ("%@ is %lld%% done", "%@ ist zu %lld %% fertig"),
        ("{{ limit }} at most", "Höchstens {{limit}}"),
        ("{{count, number}} people", "{{count}} Leute"),
        ("A 100% safe choice", "Eine 100%ige sichere Wahl"),
        ("50% of sales, 20%off", "50 % des Umsatzes, 20 % Rabatt"),
        ("%B %d, %Y", "%e. %B %Y"),
        (ICU, "{n, plural, one {Eine Datei} other {# Dateien}} in {folder}"),
        ("{n} files", "{n, plural, one {Eine Datei} other {{n} Dateien}}"),
        ("Click <b>Save</b> or <i>Quit</i>", "<i>Beenden</i> oder <b>Speichern</b> klicken"),
        ('<img src="a.png" alt="A cat"> here', '<img alt="Eine Katze" src="a.png"/> hier'),
        ("<no name>", "<kein Name>"),
        ("Is a < b and c > d?", "Ist a < b und c > d?"),
        ("Read [the guide](docs/a.md) **now**", "Lies **jetzt** [die Anleitung](docs/a.md)"),
        ("See https://a.org/x%20d.", "Siehe (https://a.org/x%20d)!"),
        ("The :attribute is too long", ":Attribute ist zu lang"),
        ("Hi [NAME], see __appName__", "Hallo [NAME], siehe __appName__"),
        ("[MUSIC] It is __really__ good :smile:", "[MUSIK] Es ist __wirklich__ gut :lächeln:"),
        (":year", ":day"),
        ("Note: at 10:30 :D", "Hinweis: um 10:30"),
        ("Thanks, @anna", "Danke für @annas Hilfe"),
    ],
)
def test_sound_translations_pass(kinds, source, output):
    assert kinds(source, output) == []


@pytest.mark.parametrize(
    ("source", "output", "kind", "marked"),
    [
        ("Hello, %s!", "Hallo!", "placeholder", ["%s"]),
        ("Hello, %s!", "Hallo, % s!", "placeholder", ["%s", "% s"]),
        ("%s has %d files", "%d Dateien hat %s", "placeholder", ["%s", "%d", "%d", "%s"]),
        ("%s has %d files", "Hat %d Dateien", "placeholder", ["%s"]),
        ("Hi %(user)s", "Hallo %(Nutzer)s", "placeholder", ["%(user)s", "%(Nutzer)s"]),
        ("Hi %(user)s", "Hallo %(user)", "placeholder", ["%(user)s", "%(user)"]),
        ("Page %1 of %2", "Seite %1", "placeholder", ["%2"]),
        ("Hi {name}", "Hallo {Name}", "placeholder", ["{name}", "{Name}"]),
        ("Hi {{name}}", "Hallo {name}", "placeholder", ["{{name}}", "{name}"]),
        ("Hi {name}", "Hallo {name", "placeholder", ["{name}", "{name"]),
        ("Hi %{name}", "Hallo {name}", "placeholder", ["%{name}", "{name}"]),
        ("Hi $user_name", "Hallo $Nutzer", "placeholder", ["$user_name", "$Nutzer"]),
        ("At most :limit files", "Höchstens :Grenze Dateien", "placeholder", [":limit", ":Grenze"]),
        ("Hi :name, come in", "Hallo, komm herein", "placeholder", [":name"]),
        ("Hi [FIRST_NAME]", "Hallo [VORNAME]", "placeholder", ["[FIRST_NAME]", "[VORNAME]"]),
        ("Hi __user__", "Hallo __Nutzer__", "placeholder", ["__user__", "__Nutzer__"]),
        ("Save it", "Speichere %s", "placeholder", ["%s"]),
        (
            ICU,
            "{n, Plural, one {# Datei} other {# Dateien}} in {folder}",
            "placeholder",
            ["Plural"],
        ),
        (ICU, "{n, plural, eins {# Datei} other {# Dateien}} in {folder}", "placeholder", ["eins"]),
        (ICU, "{n, plural, one {# Datei} other {# Dateien} in {folder}", "placeholder", ["in"]),
        (ICU, "{n, plural, one {# Datei}} in {folder}", "placeholder", ["{n, plural"] * 2),
        (ICU, "{n, plural, other {Dateien}} in {folder}", "placeholder", ["{n, plural"] * 2),
        ("Click <b>Save</b>", "Klicke <b>Speichern", "markup", ["</b>"]),
        ("Click <b>Save</b>", "Klicke </b>Speichern<b>", "markup", ["</b>"]),
        ("Click <b>Save</b>", "Klicke <b>Speichern< / b>", "markup", ["</b>", "< / b>"]),
        ('Go <x id="1"/> on', 'Geh <x id="2"/> weiter', "markup", ['<x id="1"/>', '<x id="2"/>']),
        ("It is Tom's", "Es ist Tom&#39;s", "markup", ["&#39;"]),
        ("Read [it](a.md)", "Lies [es] (a.md)", "markup", ["[it](a.md)"]),
        ("Do it **now**", "Tu es ** jetzt **", "markup", ["**now**"]),
        ("Run `install`", "Starte `installieren`", "markup", ["`install`", "`installieren`"]),
        ("Thanks, @cook4", "Danke, @Koch4", "link", ["@cook4", "@Koch4"]),
        ("Thanks, @user4", "Danke, @user44", "link", ["@user4", "@user44"]),
        ("Write to info@acme.fr", "Schreib uns doch", "link", ["info@acme.fr"]),
        ("See www.a.fr/help", "Siehe www.a.fr/hilfe", "link", ["www.a.fr/help", "www.a.fr/hilfe"]),
    ],
)
def test_broken_ones_are_errors_with_their_words_marked(found, source, output, kind, marked):
    [finding] = found(source, output)
    assert (finding.kind, finding.severity) == (kind, "error")
    assert [span.text for span in finding.spans] == marked


@pytest.mark.parametrize(
    ("source", "output", "kind"),
    [
        ("See https://a.org/en/help", "Siehe https://a.org/de/help", "link"),
        ("Like name@example.com", "Etwa name@beispiel.de", "link"),
        ("Thanks, @user4", "Danke, @Nutzer4", "link"),
        ("Take this :please", "Nimm bitte das", "placeholder"),
        ("One line<br>and more", "Eine Zeile und mehr", "markup"),
    ],
)
def test_what_a_translator_may_have_meant_is_a_warning(kinds, source, output, kind):
    assert kinds(source, output) == [f"warning {kind}"]


def test_a_per_cent_sign_before_its_number_is_no_placeholder(kinds):
    assert kinds("A rise of 5% in May", "Maiatzean %5eko igoera", "en-eu") == []


def test_an_address_ends_where_chinese_begins(kinds):
    assert kinds("See https://a.org/x for it", "请见https://a.org/x了解", "en-zh") == []
