"""spBLEU equals sacreBLEU's on the same model."""

import pickle

import pytest
import sacrebleu
import sentencepiece

from transect import InputError, prepare_metric, score
from transect.corpus.text import read_segments


def test_it_equals_sacrebleu_on_the_pieces(data, tmp_path):
    references = [t for code in ("zho-CN", "deu") for t in _ntrex(data, code)[:300]]
    outputs = [text[: len(text) * 2 // 3] + " ＡＢ  c" for text in references]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(references),
        model_prefix=tmp_path / "m",
        vocab_size=2500,
        model_type="bpe",
        minloglevel=2,
    )
    model = sentencepiece.SentencePieceProcessor(str(tmp_path / "m.model"))
    cut = [[" ".join(model.EncodeAsPieces(t)) for t in texts] for texts in (outputs, references)]
    expected = sacrebleu.corpus_bleu(cut[0], [cut[1]], tokenize="none", force=True).score
    found = score(outputs, references, metrics="bleu", tokenize=f"spm:{tmp_path / 'm.model'}")
    assert found.systems[0].scores["bleu"].value == pytest.approx(expected)
    assert "tok:spm:" in found.signatures["bleu"] and str(tmp_path) not in found.signatures["bleu"]

    metric = prepare_metric("bleu", [references], tokenizer=f"spm:{tmp_path / 'm.model'}")
    (tmp_path / "m.model").unlink()
    sent = pickle.loads(pickle.dumps(metric))
    assert sent.score(sent.statistics(outputs).sum(axis=0)) == pytest.approx(expected)


def test_another_file_is_refused(write):
    with pytest.raises(InputError, match="not a SentencePiece model"):
        score(["a"], ["a"], tokenize=f"spm:{write('m.vocab', 'a 0')}")


def _ntrex(data, code):
    return read_segments(next((data / "ntrex").glob(f"*{code}*")))
