"""A model's files, from a folder or from Hugging Face."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from transect.errors import TransectError

_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


def local_folder(model: str) -> Path | None:
    """The folder that `model` names, or None if it is a name on Hugging Face."""
    if (folder := Path(model).expanduser()).is_dir():
        return folder
    if not _HUB_NAME.fullmatch(model):
        raise TransectError(f"model {model} is no folder and no name on Hugging Face.")
    return None


def model_folder(model: str, patterns: Sequence[str]) -> Path:
    """A folder with the model's files that match the patterns, which are fetched once."""
    if folder := local_folder(model):
        return folder
    from huggingface_hub import snapshot_download

    with _fetching(model):
        return Path(snapshot_download(model, allow_patterns=list(patterns)))


def model_file(model: str, name: str) -> Path:
    """One of the model's files, fetched once. In a folder, it may not exist."""
    if folder := local_folder(model):
        return folder / name
    from huggingface_hub import hf_hub_download

    with _fetching(model):
        return Path(hf_hub_download(model, name))


@contextmanager
def _fetching(model: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # its errors share no narrower base
        cause = re.sub(r"\?\S+", "", " ".join(str(error).split()))[:300]  # a query may hold a token
        raise TransectError(
            f"model {model} is no folder, and Hugging Face does not give it: {cause}"
        ) from None


def fingerprint(files: Iterable[Path]) -> str:
    """Changes when one of the files does: a retrained model in the same folder is another."""
    marks = [(str(f.resolve()), f.stat().st_size, f.stat().st_mtime_ns) for f in sorted(files)]
    return hashlib.sha256(repr(marks).encode()).hexdigest()[:20]
