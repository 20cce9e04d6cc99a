import pytest

from transect.errors import TransectError
from transect.systems.neural.languages import ModelCard, steer
from transect.systems.options import SystemOptions

NLLB_CODES = "eng_Latn deu_Latn zho_Hans zho_Hant yue_Hant arb_Arab arb_Latn ary_Arab nob_Latn "
NLLB = ModelCard("nllb", "m2m_100", (NLLB_CODES + "nno_Latn kas_Arab kas_Deva").split(), {})
M2M = ModelCard("m2m", "m2m_100", ["__en__", "__de__", "__zh__"], {})
MBART = ModelCard("mbart", "mbart", ["en_XX", "de_DE", "zh_CN", "pt_XX", "ar_AR"], {})
MARIAN = ModelCard("opus", "marian", ["▁the"], {}, ("en", "de"))
MULTI = ModelCard("opus", "marian", [">>fra<<", ">>cmn_Hans<<", ">>cmn_Hant<<", ">>yue<<"], {})
ROMANCE = ModelCard("opus", "marian", [">>por<<", ">>pob<<", ">>cat<<"], {})
MADLAD = ModelCard("madlad", "t5", ["<2de>", "<2zh>", "<2zh_Hant>"], {})
T5 = ModelCard("t5", "t5", [], {"translation_en_to_de": "to German: "})


@pytest.mark.parametrize(
    ("card", "target", "expected"),
    [
        (NLLB, "de", ("{text}", "eng_Latn", "deu_Latn")),
        (NLLB, "zh", ("{text}", "eng_Latn", "zho_Hans")),
        (NLLB, "zh-TW", ("{text}", "eng_Latn", "zho_Hant")),
        (NLLB, "yue", ("{text}", "eng_Latn", "yue_Hant")),
        (NLLB, "ar", ("{text}", "eng_Latn", "arb_Arab")),
        (NLLB, "ary", ("{text}", "eng_Latn", "ary_Arab")),
        (NLLB, "no", ("{text}", "eng_Latn", "nob_Latn")),
        (M2M, "deu_Latn", ("{text}", "en", "__de__")),
        (MBART, "zho", ("{text}", "en_XX", "zh_CN")),
        (MBART, "pt-BR", ("{text}", "en_XX", "pt_XX")),
        (MBART, "de-AT", ("{text}", "en_XX", "de_DE")),
        (MBART, "ar-EG", ("{text}", "en_XX", "ar_AR")),
        (ROMANCE, "pt-br", (">>pob<< {text}", None, None)),
        (ROMANCE, "pt-PT", (">>por<< {text}", None, None)),
        (ROMANCE, "por_Latn", (">>por<< {text}", None, None)),
        (ROMANCE, "ca-valencia", (">>cat<< {text}", None, None)),
        (MARIAN, "deu", ("{text}", None, None)),
        (MULTI, "fr", (">>fra<< {text}", None, None)),
        (MULTI, "zh", (">>cmn_Hans<< {text}", None, None)),
        (MADLAD, "zh-TW", ("<2zh_Hant> {text}", None, None)),
        (T5, "deu", ("to German: {text}", None, None)),
    ],
)
def test_each_family_gets_its_own_codes(card, target, expected):
    steering = steer(card, SystemOptions(("en", target)))
    assert (str(steering.prompt), steering.source_code, steering.first_token) == expected


@pytest.mark.parametrize(
    ("card", "languages", "message"),
    [
        (NLLB, "en-ks", "has kas_Arab, kas_Deva"),
        (NLLB, None, "`langs"),
        (M2M, "en-eu", r"no code for eu \(Basque\)"),
        (M2M, "en-zh-TW", "no code"),
        (MBART, "en-zh-Hant", "no code"),
        (M2M, "en-yue", "no code"),
        (MARIAN, "de-en", "translates en-de"),
        (T5, "en-es", "prompt='translate English to Spanish: {text}'"),
    ],
)
def test_a_language_is_never_guessed(card, languages, message):
    with pytest.raises(TransectError, match=message):
        steer(card, SystemOptions(languages))
