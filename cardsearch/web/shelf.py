"""What the server keeps between requests."""

from collections.abc import Hashable
from threading import Lock
from typing import Generic, TypeVar

MOST_KEPT = 16

Kept = TypeVar("Kept")


class Shelf(Generic[Kept]):
    """It holds the few things that were last used."""

    def __init__(self) -> None:
        self._kept, self._lock = dict[Hashable, Kept](), Lock()

    def get(self, key: Hashable) -> Kept | None:
        kept = self._kept.get(key)
        return None if kept is None else self.keep(key, kept)

    def keep(self, key: Hashable, new: Kept) -> Kept:
        """Returns what is now kept, which is the old thing if there was one."""
        with self._lock:
            self._kept[key] = kept = self._kept.pop(key, new)
            if len(self._kept) > MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return kept

    def values(self) -> list[Kept]:
        with self._lock:
            return list(self._kept.values())
