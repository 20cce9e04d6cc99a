"""Where spaCy's models come from. They are not on PyPI, so each is fetched once."""

import hashlib
import importlib.util
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from transect.cache import cache_directory
from transect.errors import DownloadError, TransectError
from transect.language.codes import canonical_code, language_name
from transect.language.syntax import word_set
from transect.progress import progress

ENGLISH_MODEL = "en_core_web_sm"
CHINESE_MODEL = "zh_core_web_sm"
FETCHED_MODELS = {"en": ENGLISH_MODEL, "de": "de_core_news_sm", "zh": CHINESE_MODEL}
_NEWS_MODELS = word_set("ca da el es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk")
"""The other languages that spaCy has a pipeline for, named like `es_core_news_sm`."""
_VERSION = "3.8"
_CHANNEL = "conda-forge"


class NoParserError(TransectError):
    """The language has no parser that is fetched."""


def model_for(language: str) -> str:
    """The name of the language's model. The error names the one to install, if there is one."""
    code = canonical_code(language)
    if code in FETCHED_MODELS:
        return FETCHED_MODELS[code]
    raise NoParserError(f"there is no parser for {language_name(language)}.\n{parser_advice(code)}")


def parser_advice(code: str | None) -> str:
    code = "nb" if code == "no" else code
    if code not in _NEWS_MODELS:
        return "Give `transect coverage` the text as CoNLL-U, or name a spaCy model with `parser`."
    model = f"{code}_core_news_sm"
    return f"Install one with `python -m spacy download {model}`, and name it with `parser`."


def locate_model(model: str) -> str:
    """What to give `spacy.load`. One of ours that is not installed is a folder in the cache."""
    if model not in FETCHED_MODELS.values() or importlib.util.find_spec(model):
        return model
    folder = cache_directory("models") / f"{model}-{_VERSION}"
    if not folder.is_dir():
        _install(model, folder)
    return str(folder)


def model_files(model: str) -> dict[str, bytes]:
    """A model folder's contents by relative path. An installed package gives none."""
    folder = Path(model)
    paths = sorted(folder.rglob("*")) if (folder / "config.cfg").is_file() else ()
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths if p.is_file()}


def place_model(model: str, files: dict[str, bytes]) -> str:
    """What to give `spacy.load` on this machine for a model that came from another."""
    if not files:
        return locate_model(model)
    if model_files(model) == files:
        return model
    digest = hashlib.sha256(b"".join(files.values())).hexdigest()[:32]
    folder = cache_directory("models") / digest
    if not folder.is_dir():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            for name, content in files.items():
                path = Path(scratch, digest, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            _move_into_place(Path(scratch, digest), folder)
    return str(folder)


def _move_into_place(model: Path, folder: Path) -> None:
    try:
        model.rename(folder)
    except OSError:
        if not folder.is_dir():  # otherwise another process got there first
            raise


def _install(model: str, folder: Path) -> None:
    import asyncio

    parser = f"the {language_name(model[:2])} parser"
    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        try:
            # A thread of its own, since a notebook's thread already runs an event loop.
            with progress(f"Fetching {parser} (once)"), ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, _download(f"spacy-model-{model}", scratch)).result()
        except Exception as error:  # rattler's errors share no narrower base
            raise DownloadError(
                f"{parser} could not be fetched from {_CHANNEL}: {error}\n"
                f"Try again when online, install {model} {_VERSION} yourself, "
                "or name a model's folder with `parser`."
            ) from None
        _move_into_place(next(scratch.glob(f"package/**/{model}-*/config.cfg")).parent, folder)


async def _download(package: str, scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    client = Client()
    gateway = Gateway(cache_dir=scratch / "index", client=client)
    found = await gateway.query(
        [_CHANNEL], ["noarch"], [f"{package} {_VERSION}.*"], recursive=False
    )
    records = [record for channel in found for record in channel]
    if not records:
        raise LookupError(f"it does not list {package} {_VERSION}.")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(client, newest.url, scratch / "package", newest.sha256)
