"""Finished studies from other tools: Google's MQM files, Appraise's exports and Pearmut's."""

from transect.corpus.rated.appraise import is_appraise, read_appraise
from transect.corpus.rated.google_mqm import is_google_mqm, read_google_mqm
from transect.corpus.rated.pearmut import is_pearmut, read_pearmut
from transect.corpus.rated.ratings import Rating
from transect.corpus.text import PathLike
from transect.errors import InputError


def is_finished_study(path: PathLike) -> bool:
    return is_pearmut(path) or is_appraise(path) or is_google_mqm(path)


def read_finished_study(path: PathLike, languages: tuple[str, str] | None = None) -> list[Rating]:
    """Read a study's ratings, without its tutorials and checks. Any other file gives none."""
    if is_pearmut(path):
        found = read_pearmut(path)
    elif is_appraise(path):
        found = read_appraise(path, languages)
    elif is_google_mqm(path):
        found = read_google_mqm(path)
    else:
        return []
    if not found:
        raise InputError(path, "holds no ratings, tutorials and attention checks aside.")
    return found
