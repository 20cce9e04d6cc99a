"""Checkpoints and scores from unbabel-comet 2.2.7. Run this with the Python that has it installed.

tiny FOLDER                               the tests' checkpoints, and its scores for them
base FOLDER CLASS                         a checkpoint on xlm-roberta-base, with a random head
predict FOLDER OUT.json SRC REF SYSTEM... its scores in float32
"""

import json
import os
import sys
from pathlib import Path

import comet
import pytorch_lightning
import tokenizers
import torch
import transformers
import yaml
from comet.models import ReferencelessRegression, RegressionMetric, UnifiedMetric

CLASSES = {
    "regression": RegressionMetric,
    "referenceless": ReferencelessRegression,
    "unified": UnifiedMetric,
}
DA = {"layer_transformation": "sparsemax", "layer_norm": False}
KIWI = {"layer_transformation": "sparsemax", "layer_norm": False, "input_segments": ["mt", "src"]}
TINY = {
    "da": ("regression", DA),
    "softmax-norm": ("regression", {"final_activation": "Sigmoid"}),
    "max-layer": ("regression", {"pool": "max", "layer": 2, "activations": "Sigmoid"}),
    "minilm": ("regression", {"encoder_model": "MiniLM", "pretrained_model": "minilm"}),
    "qe": ("referenceless", {"final_activation": "Sigmoid", "hidden_sizes": [8]}),
    "qe-cls": ("referenceless", {"pool": "cls", **DA}),
    "qe-default": ("referenceless", {"pool": "default"}),
    "kiwi-patch": ("unified", KIWI),
    "kiwi-xl": ("unified", {**KIWI, "encoder_model": "XLM-RoBERTa-XL", "pretrained_model": "xl"}),
    "unite": ("unified", {"word_level_training": True, "word_layer": 2}),
    "unite-ref": ("unified", {"input_segments": ["mt", "ref"], "sent_layer": 1}),
}
# Model-written. Several are longer than the tiny encoders' 64 positions.
SAMPLES = [
    ("The house is red.", "Das Haus ist rot.", "Das Haus ist rot."),
    ("The house is red.", "Ein rotes Haus", "Das Haus ist rot."),
    ("Thank you!", "", "Danke!"),
    ("  Two  spaces\tand 😀 ", " zwei  Räume 中文 ", "Zwei Leerzeichen"),
    ("A <pad> and </s> here", "Ein <pad> und <s> <mask>", "Ein </s> hier"),
    ("The river is long. " * 30, "Der Fluss ist lang.", "Der Fluss ist weit."),
    ("Short.", "Der Fluss ist lang. " * 30, "Kurz. " * 60),
    ("The river is long. " * 2, "Der Fluss ist lang. " * 2, "Der Fluss ist weit. " * 2),
]


def save(model, folder, **declared):
    """As the published models are laid out."""
    (folder / "checkpoints").mkdir(parents=True, exist_ok=True)
    content = {
        "state_dict": model.state_dict(),
        "hyper_parameters": dict(model.hparams),
        "pytorch-lightning_version": pytorch_lightning.__version__,
    }
    torch.save(content, folder / "checkpoints/model.ckpt")
    (folder / "hparams.yaml").write_text(yaml.safe_dump({**model.hparams, **declared}))


def scores(folder, samples):
    model = comet.load_from_checkpoint(folder / "checkpoints/model.ckpt")
    return model.predict(samples, gpus=0, progress_bar=False).scores


def tiny_encoders():
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    trained = tokenizers.SentencePieceUnigramTokenizer()
    texts = [text for sample in SAMPLES[:3] + SAMPLES[5:] for text in sample]
    trained.train_from_iterator(texts, 60, special_tokens=special, unk_token="<unk>")
    trained.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    sizes = {"hidden_size": 8, "intermediate_size": 12, "num_attention_heads": 2}
    sizes |= {"num_hidden_layers": 3, "max_position_embeddings": 66, "vocab_size": 64}
    for name, config in {
        "xlm-roberta-base": transformers.XLMRobertaConfig,  # MiniLM's tokeniser is found so
        "xl": transformers.XLMRobertaXLConfig,
        "minilm": transformers.BertConfig,
    }.items():
        config(**sizes).save_pretrained(name)
        if name != "minilm":
            trained.save(f"{name}/tokenizer.json", pretty=False)


def tiny(folder):
    Path(folder).mkdir(exist_ok=True)
    os.chdir(folder)
    torch.manual_seed(0)
    tiny_encoders()
    expected = []
    for name, (kind, options) in TINY.items():
        options = {"pretrained_model": "xlm-roberta-base", "hidden_sizes": [8, 4], **options}
        model = CLASSES[kind](load_pretrained_weights=False, **options)
        for parameter_name, parameter in model.named_parameters():
            is_scale = parameter_name.lower().endswith(("norm.weight", "gamma"))
            parameter.data.normal_(float(is_scale), 0.2 if is_scale else 0.4)
        patch = {"layer_transformation": "sparsemax_patch"} if "patch" in name else {}
        save(model, Path(name), **patch)
        views = {"referenceless": ["src"], "unified": ["src ref", "src", "ref"]}
        for view in views.get(kind, ["src ref"]):
            if set(view.split()) <= set(options.get("input_segments", ["src", "ref"])):
                rows = (dict(zip(("src", "mt", "ref"), each, strict=True)) for each in SAMPLES)
                samples = [{key: row[key] for key in ("mt", *view.split())} for row in rows]
                expected.append([name, view, scores(Path(name), samples)])
    Path("expected.json").write_text(json.dumps({"samples": SAMPLES, "scores": expected}))


def base(folder, kind):
    torch.manual_seed(0)
    options = KIWI if kind == "unified" else DA
    model = CLASSES[kind](pretrained_model="FacebookAI/xlm-roberta-base", **options)
    for parameter in model.estimator.parameters():
        parameter.data.normal_(0, 0.05)
    for parameter in model.layerwise_attention.scalar_parameters:
        parameter.data.normal_(0, 0.1)
    # The last layer must count, or Transect would save time by leaving it out.
    model.layerwise_attention.scalar_parameters[-1].data.fill_(0.1)
    save(model, Path(folder))


def predict(folder, out, *files):
    sources, references, *systems = (Path(f).read_text().split("\n")[:-1] for f in files)
    samples = [
        {"src": source, "mt": output, "ref": reference}
        for outputs in systems
        for source, output, reference in zip(sources, outputs, references, strict=True)
    ]
    Path(out).write_text(json.dumps(scores(Path(folder), samples)))


if __name__ == "__main__":
    {"tiny": tiny, "base": base, "predict": predict}[sys.argv[1]](*sys.argv[2:])
