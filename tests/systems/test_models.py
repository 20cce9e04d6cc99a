"""Real models: T5 from Hugging Face, and tiny ones of the other families trained on the spot."""

import json

import pytest

from tests.sizes import short_and_long
from transect.errors import TransectError
from transect.systems.opening import open_systems
from transect.systems.options import SystemOptions
from transect.systems.running import run_system

T5 = "model:google-t5/t5-small"
WORDS = {"en": "red house", "de": "rotes Haus", "fr": "maison rouge"}


@pytest.fixture(scope="module", autouse=True)
def transformers(tmp_path_factory):
    pytest.importorskip("ctranslate2")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRANSECT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield pytest.importorskip("transformers")


def run(spec, sources, languages="en-de", folder=None, **options):
    (system,) = open_systems([spec], SystemOptions(languages=languages, **options))
    return run_system(system, sources, folder=folder)


@pytest.fixture(params=["CTranslate2", "PyTorch"])
def library(request, monkeypatch, tmp_path):
    from transect.systems.neural import decoders

    if request.param == "PyTorch":
        monkeypatch.setenv("TRANSECT_CACHE", str(tmp_path / "empty"))
        monkeypatch.setattr(decoders, "_convert", lambda *_: False)
    else:
        monkeypatch.setattr(decoders, "_PyTorch", None)


def test_t5_translates_in_order_with_its_own_prefix_and_beam(library):
    done = run(T5, ["The house is wonderful.", "", "Thank you."])
    assert done.outputs == ("Das Haus ist wunderbar.", "", "Vielen Dank.")
    assert done.name == "t5-small"
    assert (
        "beam 4, sentence by sentence, input “translate English to German: {text}”"
        in done.description
    )
    assert "maison" in run(T5, ["The house is wonderful."], "eng-fra").outputs[0]


def test_nothing_is_truncated_silently(library):
    sources = ["word " * 600, "The old house by the river has a wonderful garden.", "Thank you."]
    done = run(T5, sources, max_tokens=6)
    assert done.outputs == ("", "", "Vielen Dank.")
    assert [(f.segment, f.kind) for f in done.failures] == [(0, "cut off"), (1, "cut off")]
    assert "takes 512" in done.failures[0].detail


def test_a_paragraph_is_translated_sentence_by_sentence():
    paragraph = "The house is wonderful. Thank you. " * 80
    done = run(T5, [paragraph, "Thank you. Word " + "word " * 600])
    assert done.outputs == (" ".join(["Das Haus ist wunderbar. Vielen Dank."] * 80), "")
    assert [(f.segment, f.kind) for f in done.failures] == [(1, "cut off")]
    assert "takes 512" in run(T5, [paragraph], whole_segments=True).failures[0].detail


def test_t5_is_not_asked_for_a_language_that_it_lacks():
    with pytest.raises(TransectError, match="lists en-de, en-fr, en-ro, and not en-es"):
        run(T5, ["Hello."], "en-es")


def test_outputs_are_reused_when_asked(tmp_path):
    run(T5, ["Thank you."], folder=tmp_path)
    assert run(T5, ["Thank you."], folder=tmp_path, reuse=True).reused == 1
    assert run(T5, ["Thank you."], folder=tmp_path, reuse=True, beam_size=1).reused == 0


def test_a_models_own_code_never_runs(write, tmp_path):
    write("m/own.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    write("m/config.json", json.dumps({"model_type": "x", "auto_map": {"AutoConfig": "own.X"}}))
    with pytest.raises(TransectError, match="own Python code"):
        run(f"model:{tmp_path / 'm'}", ["Hello."])
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("family", "message"), [("gpt2", "not a sequence-to-sequence"), ("t5", "has no tokeniser")]
)
def test_a_folder_that_cannot_translate(write, family, message):
    folder = write("m/config.json", json.dumps({"model_type": family})).parent
    with pytest.raises(TransectError, match=message):
        run(f"model:{folder}", ["Hello."])


def tiny_tokenizer(transformers, family, folder):
    import sentencepiece

    pieces = str(folder / "sentencepiece.bpe.model")
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(WORDS.values()),
        model_prefix=pieces.removesuffix(".model"),
        model_type="bpe" if family == "nllb" else "unigram",
        vocab_size=30,
        hard_vocab_limit=False,
        minloglevel=2,
    )
    processor = sentencepiece.SentencePieceProcessor(pieces)
    tokens = [processor.id_to_piece(i) for i in range(3, len(processor))]
    if family in ("nllb", "mbart50", "mbart"):
        names = {"nllb": "Nllb", "mbart50": "MBart50", "mbart": "MBart"}
        tokenizer = getattr(transformers, f"{names[family]}Tokenizer").from_pretrained(folder)
        if family == "nllb":
            tokenizer.add_tokens(["eng_Latn", "deu_Latn", "fra_Latn"], special_tokens=True)
        return tokenizer
    if family == "marian":
        tokens = ["</s>", "<unk>", ">>deu<<", ">>fra<<", *tokens, "<pad>"]
    else:
        tokens = ["<s>", "<pad>", "</s>", "<unk>", *tokens]
    vocabulary = folder / "vocab.json"
    vocabulary.write_text(json.dumps({token: i for i, token in enumerate(tokens)}))
    if family == "marian":
        return transformers.MarianTokenizer(pieces, pieces, str(vocabulary))
    return transformers.M2M100Tokenizer(str(vocabulary), pieces)


@short_and_long(
    "family, architecture, codes",
    ("marian", "Marian", ("", ">>deu<<", ">>fra<<")),
    ("m2m", "M2M100", ("en", "de", "fr")),
    ("nllb", "M2M100", ("eng_Latn", "deu_Latn", "fra_Latn")),
    ("mbart50", "MBart", ("en_XX", "de_DE", "fr_XX")),
    ("mbart", "MBart", ("en_XX", "de_DE", "fr_XX")),
)
def test_each_family_is_steered_to_the_target_language(
    transformers, tmp_path, library, family, architecture, codes
):
    """The model learns one phrase in two languages, marked as its own tokeniser marks them."""
    import torch

    tokenizer = tiny_tokenizer(transformers, family, tmp_path)
    examples = []
    for code, language in zip(codes[1:], ("de", "fr"), strict=True):
        if family != "marian":
            tokenizer.src_lang, tokenizer.tgt_lang = codes[0], code
        source = f"{code} {WORDS['en']}" if family == "marian" else WORDS["en"]
        examples.append(tokenizer(source, text_target=WORDS[language], return_tensors="pt"))
    codes_apart = getattr(tokenizer, "lang_token_to_id", {})
    size = max(*tokenizer.get_vocab().values(), *codes_apart.values()) + 1
    shape = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    config = getattr(transformers, f"{architecture}Config")(
        vocab_size=size + getattr(tokenizer, "num_madeup_words", 0),
        d_model=32,
        dropout=0,
        max_position_embeddings=64,
        pad_token_id=tokenizer.pad_token_id,
        eos_token_id=tokenizer.eos_token_id,
        decoder_start_token_id=tokenizer.pad_token_id if family == "marian" else 2,
        **{f"{side}_{k}": v for side in ("encoder", "decoder") for k, v in shape.items()},
        **{f"{side}_layerdrop": 0 for side in ("encoder", "decoder")},
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(150):
        sum(model(**example).loss for example in examples).backward()
        optimiser.step()
        optimiser.zero_grad()
        if family == "marian":  # real ones start from a zero vector
            model.get_input_embeddings().weight.data[tokenizer.pad_token_id] = 0
    model.save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")

    for language in ("de", "fr"):
        done = run(f"model:{tmp_path / 'model'}", [WORDS["en"]], f"en-{language}")
        assert done.outputs == (WORDS[language],)
        assert str(tmp_path) not in done.description
