"""The docs' `compute_metrics`, in a real Trainer."""

import re
from pathlib import Path

import pytest

import transect

PAGE = Path(__file__).parents[2] / "docs/projects.md"
SOURCES = [
    "The house is small.",
    "I have 3 dogs and they all like to run in the park.",
    "Thank you.",
]
REFERENCES = ["Das Haus ist klein.", "Ich habe 3 Hunde, die alle gern im Park laufen.", "Danke."]


def test_compute_metrics_scores_what_the_trainer_generates(tmp_path):
    pytest.importorskip("accelerate")
    transformers = pytest.importorskip("transformers")
    example = {}
    exec(re.search(r"```python\n(import numpy.*?)```", PAGE.read_text(), re.DOTALL)[1], example)
    tokenizer = transformers.AutoTokenizer.from_pretrained("google-t5/t5-small")
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained("google-t5/t5-small")
    rows = [
        tokenizer(f"translate English to German: {source}", text_target=reference)
        for source, reference in zip(SOURCES, REFERENCES, strict=True)
    ]
    arguments = transformers.Seq2SeqTrainingArguments(
        tmp_path, predict_with_generate=True, per_device_eval_batch_size=2, use_cpu=True
    )
    trainer = transformers.Seq2SeqTrainer(
        model,
        arguments,
        data_collator=transformers.DataCollatorForSeq2Seq(tokenizer, model),
        compute_metrics=example["make_compute_metrics"](tokenizer, SOURCES, REFERENCES, "en-de"),
    )
    found = trainer.predict(rows)
    outputs = [
        tokenizer.decode(ids[ids >= 0], skip_special_tokens=True) for ids in found.predictions
    ]
    expected = transect.score(outputs, REFERENCES).systems[0].scores["chrf"].value
    assert found.metrics["test_chrf"] == pytest.approx(expected) and expected > 40
    assert found.metrics["test_errors"] == 0
