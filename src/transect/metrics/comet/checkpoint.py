"""A COMET model's folder: `hparams.yaml` and `checkpoints/model.ckpt`."""

import pickle
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from transect.corpus.text import read_text
from transect.errors import InputError
from transect.language.hub import local_folder, model_file

REGRESSION = "regression_metric"
REFERENCELESS = "referenceless_regression_metric"
UNIFIED = "unified_metric"

_SETTINGS_FILE = "hparams.yaml"
_WEIGHTS_FILE = "checkpoints/model.ckpt"
_ENCODERS = ("XLM-RoBERTa", "XLM-RoBERTa-XL", "MiniLM")
# What unbabel-comet 2.2.7 assumes of a setting that a checkpoint lacks.
_DEFAULTS = {
    "encoder_model": "XLM-RoBERTa",
    "pretrained_model": "xlm-roberta-large",
    "pool": "avg",
    "layer": "mix",
    "layer_transformation": "softmax",
    "layer_norm": True,
    "activations": "Tanh",
    "final_activation": None,
}
_UNIFIED_DEFAULTS = {
    "pretrained_model": "microsoft/infoxlm-large",
    "sent_layer": "mix",
    "layer_transformation": "sparsemax",
    "input_segments": ["mt", "src", "ref"],
}
# Trainers save their own objects beside the weights. These are read as empty shells.
_TRAINERS = ("pytorch_lightning.", "lightning", "jsonargparse.", "argparse.", "pathlib.", "comet.")


@dataclass(frozen=True)
class Checkpoint:
    model: str
    """A name on Hugging Face, a folder, or a `.ckpt` file in its `checkpoints` folder."""
    folder: Path
    label: str
    """Names no folder above its own, so it is safe to publish."""
    declared: dict[str, Any]
    """The contents of `hparams.yaml`."""

    @property
    def short_name(self) -> str:
        is_local = Path(self.model).expanduser().exists()
        return self.folder.resolve().name if is_local else self.model.rpartition("/")[2]

    @property
    def kind(self) -> str:
        return str(self.declared["class_identifier"])

    @property
    def inputs(self) -> list[str]:
        """Which of `src` and `ref` it can read beside the translation."""
        if self.kind != UNIFIED:
            return ["src", "ref"] if self.kind == REGRESSION else ["src"]
        listed = (_UNIFIED_DEFAULTS | self.declared)["input_segments"] or ()
        return [side for side in ("src", "ref") if side in listed]

    def weights_file(self) -> Path:
        """Fetches it, if need be."""
        if (given := Path(self.model).expanduser()).is_file():
            return given
        usual = model_file(self.model, _WEIGHTS_FILE)
        found = [usual] if usual.is_file() else sorted(usual.parent.glob("*.ckpt"))
        if len(found) != 1:
            advice = "Name one of its .ckpt files." if found else "A COMET model needs it."
            raise InputError(self.folder, f"has no {_WEIGHTS_FILE}. {advice}")
        return found[0]

    def load(self, file: Path) -> tuple[dict[str, Any], dict[str, Any]]:
        """The settings and the weights. As in COMET, the settings saved with the weights count."""
        content = _load_data(file)
        if not isinstance(content, dict) or not isinstance(content.get("state_dict"), dict):
            raise InputError(file, "is no COMET checkpoint: it has no state_dict.")
        saved = content.get("hyper_parameters")
        settings = _DEFAULTS | (_UNIFIED_DEFAULTS if self.kind == UNIFIED else {})
        settings |= saved if isinstance(saved, dict) else self.declared
        # Its makers mark so the models that were saved as sparsemax but trained with softmax.
        if self.declared.get("layer_transformation") == "sparsemax_patch":
            settings["layer_transformation"] = "softmax"
        if self.kind == UNIFIED:
            settings |= {"layer": settings["sent_layer"], "pool": "cls"}
        _require_encoder(settings, file)
        return settings, content["state_dict"]


def open_checkpoint(model: str) -> Checkpoint:
    """Reads the settings alone."""
    import yaml

    if (given := Path(model).expanduser()).is_file():
        folder = given.absolute().parent.parent
        label = f"{folder.resolve().name}/{given.name}"
    elif local := local_folder(model):
        folder, label = local, local.resolve().name
    else:
        folder = _fetch_settings(model)
        label = f"{model} ({folder.name[:7]})"
    path = folder / _SETTINGS_FILE
    if not path.is_file():
        raise InputError(folder, f"is no COMET model: it has no {_SETTINGS_FILE}.")
    try:
        declared = yaml.safe_load(read_text(path, "utf-8"))
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        raise InputError(path, f"not plain YAML: {problem}.", mark and mark.line + 1) from None
    kind = declared.get("class_identifier") if isinstance(declared, dict) else None
    if kind not in (REGRESSION, REFERENCELESS, UNIFIED):
        known = f"{REGRESSION}, {REFERENCELESS} and {UNIFIED}"
        raise InputError(path, f"its class_identifier is {kind}. Transect runs {known}.")
    _require_encoder(_DEFAULTS | declared, path)
    return Checkpoint(model, folder, label, declared)


@cache
def _fetch_settings(model: str) -> Path:
    return model_file(model, _SETTINGS_FILE).parent


def _require_encoder(settings: dict[str, Any], path: Path) -> None:
    if (encoder := settings["encoder_model"]) not in _ENCODERS:
        raise InputError(path, f"its encoder is {encoder}. Transect runs {', '.join(_ENCODERS)}.")


class _Shell:
    def __init__(self, *_: object) -> None:
        pass

    def __setstate__(self, _: object) -> None:
        pass


def _load_data(file: Path) -> object:
    """Tensors and plain values. Nothing that the pickle names is imported or called."""
    import torch

    try:
        named = torch.serialization.get_unsafe_globals_in_checkpoint(file)
        if code := sorted(name for name in named if not name.startswith(_TRAINERS)):
            raise InputError(file, f"holds pickled code ({code[0]}), which Transect never runs.")
        stand_ins = [(dict if name.endswith(".AttributeDict") else _Shell, name) for name in named]
        with torch.serialization.safe_globals(stand_ins):
            return torch.load(file, map_location="cpu", weights_only=True, mmap=True)
    except (pickle.UnpicklingError, RuntimeError, ValueError, EOFError, OSError):
        cause = "cannot be read as tensors and plain values. Was it downloaded whole?"
        raise InputError(file, cause) from None
