"""The database: opening it, keeping its schema current, and transactions."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa

from transect.corpus.text import PathLike
from transect.errors import MissingExtraError, TransectError
from transect.judging.schema import REVISION, VERSION_TABLE

_MIGRATION_LOCK = 0x7472616E  # any number that all of Transect's processes agree on
_SECONDS_TO_WAIT_FOR_A_WRITER = 60

StoredRow = sa.Row[*tuple[Any, ...]]


class StoreError(TransectError):
    """The database refused or could not be reached. Nothing was written."""


class NoCampaignError(TransectError):
    def __init__(self, store_name: str) -> None:
        super().__init__(
            f"there is no campaign in {store_name}.\n"
            "Make one with `transect judge new`, or name another database with `db`."
        )


class Store:
    """Hands out transactions. When a `writing` block ends, its changes are on disk."""

    def __init__(self, url: sa.URL) -> None:
        self.url = url
        self._log_size = 0
        self.is_sqlite = url.get_backend_name() == "sqlite"
        # A query string may hold a password too.
        self.name = str(url.database if self.is_sqlite else url.set(query={}))
        try:
            self._engine = sa.create_engine(
                url,
                json_serializer=json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode,
                hide_parameters=True,
                connect_args={"timeout": _SECONDS_TO_WAIT_FOR_A_WRITER} if self.is_sqlite else {},
            )
        except ModuleNotFoundError:
            raise MissingExtraError("PostgreSQL", "postgres") from None
        if self.is_sqlite:
            sa.event.listen(self._engine, "connect", _configure_sqlite)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    @property
    def address(self) -> str:
        """What `open_store` takes to open this store again. It may hold a password."""
        return self.url.render_as_string(hide_password=False)

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """Open a read-only snapshot, which holds up no writer."""
        snapshot = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        with self._transaction() as connection:
            connection.exec_driver_sql("BEGIN" if self.is_sqlite else snapshot)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Open a transaction. SQLite has one writer at a time; for PostgreSQL, lock rows."""
        with self._transaction() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def empty_log(self) -> None:
        """Move SQLite's write-ahead log into the database, as far as readers allow.

        The one file is then a whole copy, and no erased answer lingers beside it.
        """
        if not self.is_sqlite:
            return
        with self._transaction() as connection:
            run = connection.exec_driver_sql
            earlier, self._log_size = self._log_size, run("PRAGMA wal_checkpoint").one()[1]
            if not self._log_size or self._log_size != earlier:
                return  # cutting the log locks writers out, so it waits for a lull
            run("PRAGMA busy_timeout=0")  # waiting for a reader would hold up every writer
            try:
                run("PRAGMA wal_checkpoint(TRUNCATE)").close()
            finally:
                run(f"PRAGMA busy_timeout={1000 * _SECONDS_TO_WAIT_FOR_A_WRITER}")

    @contextmanager
    def _transaction(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except sa.exc.DBAPIError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            raise StoreError(f"{self.name}: the database says: {cause}") from error


def open_store(address: PathLike, *, create: bool = False) -> Store:
    """Open a SQLite file, by its path or URL, or a `postgresql://` URL, and migrate it."""
    store = Store(_url(os.fspath(address)))
    try:
        if store.is_sqlite and not (path := Path(store.name)).exists():
            if not create:
                raise NoCampaignError(store.name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)  # it holds the answer keys, and what people said
        with store.reading() as connection:
            revision = _revision(connection)
        if revision is None and not create:
            raise NoCampaignError(store.name)
        if revision != REVISION:
            _migrate(store)
    except BaseException:
        store.close()
        raise
    return store


def _url(address: str) -> sa.URL:
    scheme, is_url, _ = address.partition("://")
    try:
        url = sa.make_url(address) if is_url else sa.URL.create("sqlite", database=address)
    except (sa.exc.ArgumentError, ValueError):
        raise TransectError("write the URL as postgresql://USER@HOST:PORT/DATABASE.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        raise TransectError(f"judgments are kept in SQLite or PostgreSQL, not in {scheme}.")
    if not url.database or url.database == ":memory:":
        raise TransectError("a SQLite database needs a file, or its judgments would be lost.")
    return sa.URL.create("sqlite", database=str(Path(url.database).expanduser().absolute()))


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # transactions begin where `Store` says, and cover DDL
    # FULL makes a commit survive a power cut; secure_delete makes a withdrawal final.
    connection.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
        "PRAGMA foreign_keys=ON; PRAGMA cache_size=-65536;"
    )


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return None
    version = sa.table(VERSION_TABLE, sa.column("version_num", sa.Text))
    revision: str | None = connection.scalar(sa.select(version.c.version_num))
    return revision


def _migrate(store: Store) -> None:
    from alembic import command, config, util

    settings = config.Config()
    folder = str(Path(__file__).with_name("migrations"))
    settings.set_main_option("script_location", folder.replace("%", "%%"))
    with store.writing() as connection:
        if not store.is_sqlite:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        settings.attributes["connection"] = connection
        try:
            command.upgrade(settings, "head")
        except util.CommandError:
            raise TransectError(
                f"{store.name} was written by a later release of Transect. Upgrade to open it."
            ) from None
