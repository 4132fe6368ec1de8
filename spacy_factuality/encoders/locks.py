"""Locks for objects that threads share. They are kept apart from their objects, which must pickle."""

import os
from threading import RLock
from typing import Any
from weakref import WeakKeyDictionary

_locks: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_locks.clear)  # A thread that held one is gone in the child.


def lock_of(owner: Any) -> Any:
    return _locks.setdefault(owner, RLock())
