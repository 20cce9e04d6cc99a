"""Where Transect keeps what it can make or fetch again."""

import os
from pathlib import Path


def cache_root() -> Path:
    """`TRANSECT_CACHE`, or else the user's cache folder."""
    root = os.environ.get("TRANSECT_CACHE")
    if not root:
        import platformdirs

        root = platformdirs.user_cache_dir("transect")
    return Path(root)


def cache_directory(purpose: str) -> Path:
    """A private folder in the cache."""
    directory = cache_root() / purpose
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    return directory
