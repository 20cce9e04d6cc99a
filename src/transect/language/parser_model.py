"""Where spaCy's English model comes from. It is not on PyPI, so it is fetched once."""

import hashlib
import importlib.util
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from transect.cache import cache_directory
from transect.errors import DownloadError
from transect.progress import progress

ENGLISH_MODEL = "en_core_web_sm"
_VERSION = "3.8"
_CHANNEL = "conda-forge"
_PACKAGE = f"spacy-model-{ENGLISH_MODEL}"


def english_model() -> str:
    """What to give `spacy.load`: the installed package, or else a folder in the cache."""
    if importlib.util.find_spec(ENGLISH_MODEL):
        return ENGLISH_MODEL
    folder = cache_directory("models") / f"{ENGLISH_MODEL}-{_VERSION}"
    if not folder.is_dir():
        _install(folder)
    return str(folder)


def model_files(model: str) -> dict[str, bytes]:
    """A model folder's contents by relative path. An installed package gives none."""
    folder = Path(model)
    paths = sorted(folder.rglob("*")) if (folder / "config.cfg").is_file() else ()
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths if p.is_file()}


def place_model(model: str, files: dict[str, bytes]) -> str:
    """What to give `spacy.load` on this machine for a model that came from another."""
    if not files:
        return english_model() if model == ENGLISH_MODEL else model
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


def _install(folder: Path) -> None:
    import asyncio

    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        try:
            # A thread of its own, since a notebook's thread already runs an event loop.
            with progress("Fetching the English parser (once)"), ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, _download(scratch)).result()
        except Exception as error:  # rattler's errors share no narrower base
            raise DownloadError(
                f"the English parser could not be fetched from {_CHANNEL}: {error}\n"
                f"Try again when online, install {ENGLISH_MODEL} {_VERSION} yourself, "
                "or name a model's folder with `parser`."
            ) from None
        model = next(scratch.glob(f"package/**/{ENGLISH_MODEL}-*/config.cfg")).parent
        _move_into_place(model, folder)


async def _download(scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    client = Client()
    gateway = Gateway(cache_dir=scratch / "index", client=client)
    found = await gateway.query(
        [_CHANNEL], ["noarch"], [f"{_PACKAGE} {_VERSION}.*"], recursive=False
    )
    records = [record for channel in found for record in channel]
    if not records:
        raise LookupError(f"it does not list {_PACKAGE} {_VERSION}.")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(client, newest.url, scratch / "package", newest.sha256)
