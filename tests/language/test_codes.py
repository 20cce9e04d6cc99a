import pytest

from transect.corpus.language_tags import matching_codes
from transect.errors import TransectError
from transect.language.codes import canonical_code, html_language, parse_langs, variety_name


@pytest.mark.parametrize(
    "pair",
    [
        *("en de", "EN DE", "en pt-br", "pt-br en", "en pt-BR", "en-GB pt-BR", "en-us pt-br"),
        *("en ca-valencia", "ca-valencia en", "eng_Latn por_Latn", "en zh-hant-tw", "en es-419"),
        *("en fr-ca", "en-ca fr", "de-ch fr", "en es-ar", "en-CA es", "en ca-ES", "en de-CH-1996"),
        *("sr-Latn sr-Cyrl", "spa cat_valencia_uni", "en-PT br", "EN PT-BR", "en zt", "xx yy"),
    ],
)
def test_a_pair_is_cut_between_its_tags(pair):
    assert parse_langs(pair.replace(" ", "-")) == tuple(pair.split())


@pytest.mark.parametrize(
    ("langs", "message"),
    [
        ("en", "not a language pair"),
        ("pt-BR", "not a language pair"),
        ("zh-Hans", "not a language pair"),
        ("en-ca-es", r"en-ca-ES for English to Catalan \(Spain\), or en-CA-es"),
        ("en-jp", "Japanese is ja"),
        ("cn-en", "Chinese is zh"),
    ],
)
def test_a_doubtful_pair_is_refused(langs, message):
    with pytest.raises(TransectError, match=message):
        parse_langs(langs)


@pytest.mark.parametrize(
    ("code", "name", "standard", "short"),
    [
        ("sr-Latn", "Serbian (Latin script)", "sr-Latn", "sr"),
        ("srp_Cyrl", "Serbian (Cyrillic script)", "sr-Cyrl", "sr"),
        ("hi-latn", "Hindi (Latin script)", "hi-Latn", "hi"),
        ("por_Latn", "Portuguese", "pt", "pt"),
        ("pt-br", "Portuguese (Brazil)", "pt-BR", "pt"),
        ("pob", "Portuguese (Brazil)", "pt-BR", "pt"),
        ("es-419", "Spanish (Latin America)", "es-419", "es"),
        ("ca-valencia", "Catalan (Valencian)", "ca-valencia", "ca"),
        ("zh-HK", "Chinese (Traditional, Hong Kong SAR China)", "zh-HK", "zh"),
        ("zho_Hans", "Chinese (Simplified)", "zh-Hans", "zh"),
        ("yue", "Yue Chinese", "yue", "zh"),
        ("iw", "Hebrew", "he", "he"),
        ("xx", "xx", "xx", "xx"),
    ],
)
def test_a_tag_is_named_in_full(code, name, standard, short):
    assert (variety_name(code), html_language(code), canonical_code(code)) == (
        name,
        standard,
        short,
    )


@pytest.mark.parametrize(
    ("wanted", "offered", "groups"),
    [
        ("pt-br", "pt pt-PT pt-BR", "pt-BR|pt"),
        ("pt-PT", "pt-BR pb", ""),
        ("pt", "pt-PT pt-BR", "pt-BR pt-PT"),
        ("zh-Hant", "zh zh-CN zh-TW zt", "zt|zh-TW"),
        ("zh-TW", "zh-HK zh-Hant", "zh-Hant"),
        ("sr-Latn", "srp_Cyrl srp_Latn", "srp_Latn"),
        ("ca-valencia", "cat cat_valencia", "cat_valencia|cat"),
        ("tl", "tgl_Latn", "tgl_Latn"),
        *(
            (short, code, code)
            for short, code in zip(
                "sq az ay et om mn ku lv ne or ps fa mg sw uz yi ms".split(),  # noqa: SIM905
                "als azj ayr ekk gaz khk kmr lvs npi ory pbt pes plt swh uzn ydd zsm".split(),  # noqa: SIM905
                strict=True,
            )
        ),
    ],
)
def test_another_variety_never_matches(wanted, offered, groups):
    assert "|".join(map(" ".join, matching_codes(wanted, offered.split()))) == groups
