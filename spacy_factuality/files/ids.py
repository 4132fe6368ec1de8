"""Finds the ids that occur twice."""

import hashlib
import sqlite3


class SeenIds:
    """Digests of ids, in a temporary database, so that memory does not grow with their number."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE ids (digest BLOB PRIMARY KEY) WITHOUT ROWID")

    def add(self, id: str) -> bool:
        """Whether the id is new."""
        digest = hashlib.blake2b(id.encode(), digest_size=16).digest()
        return self._database.execute("INSERT OR IGNORE INTO ids VALUES (?)", (digest,)).rowcount == 1

    def close(self) -> None:
        self._database.close()
