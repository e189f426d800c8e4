"""The vectors of texts, kept by content so that each text is embedded once. Disposable."""

import hashlib
import sqlite3
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from curator.cache import use_verified_database
from curator.retrieval.embedding import Model, Vectors
from curator.retrieval.indexing import Progress

EMBEDDING_STEP = "Embedding the record"
_SCHEMA = "PRAGMA secure_delete=ON; CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB);"
_STORED = np.dtype("<f2")
# What an interrupted run can lose.
_SAVED_TOGETHER = 200


def vectors_path(cache_dir: Path) -> Path:
    return cache_dir / "vectors-1.sqlite"


def vectors_of(texts: Sequence[str], model: Model, cache_dir: Path, progress: Progress) -> Vectors:
    """One row for each text. The vectors of all other texts, and of other models, are dropped."""
    keys = [_key(text, model) for text in texts]
    wanted = dict(zip(keys, texts, strict=True))

    def refresh(database: sqlite3.Connection) -> dict[bytes, bytes]:
        sql = "SELECT key, vector FROM vectors WHERE typeof(vector) = 'blob' AND length(vector) = ?"
        stored: dict[bytes, bytes] = dict(database.execute(sql, (model.width * _STORED.itemsize,)))
        gone = [row for row in database.execute("SELECT key FROM vectors") if row[0] not in wanted]
        with database:
            database.executemany("DELETE FROM vectors WHERE key = ?", gone)
        missing = [key for key in wanted if key not in stored]
        for done in range(0, len(missing), _SAVED_TOGETHER):
            progress(EMBEDDING_STEP, done, len(missing))
            batch = missing[done : done + _SAVED_TOGETHER]
            fresh = {key: model.embed(wanted[key]).astype(_STORED).tobytes() for key in batch}
            with database:
                database.executemany("REPLACE INTO vectors VALUES (?, ?)", fresh.items())
            stored |= fresh
        return stored

    found = use_verified_database(vectors_path(cache_dir), _SCHEMA, refresh)
    rows = np.frombuffer(b"".join(found[key] for key in keys), _STORED)
    return rows.reshape(len(keys), model.width).astype(np.float32)


def _key(text: str, model: Model) -> bytes:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=16, key=model.fingerprint).digest()
