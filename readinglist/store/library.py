"""The library in memory: entries by any of their names."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from readinglist.model.entry import Entry
from readinglist.model.identifiers import identifiers_in
from readinglist.problems import InputError, did_you_mean
from readinglist.progress import Track, untracked
from readinglist.store import codec

FILE = "library.jsonl"


class Lookup(ABC):
    """Finds entries by ID, alias, arXiv ID, DOI or paper URL. IDs and aliases ignore case."""

    @abstractmethod
    def named(self, name: str) -> Entry | None: ...

    @abstractmethod
    def with_identifier(self, key: str) -> list[Entry]: ...

    @abstractmethod
    def names(self) -> Iterable[str]: ...

    def find(self, name: str) -> Entry | None:
        if entry := self.named(name):
            return entry
        entries = [entry for key in identifiers_in(name).lookup_keys() for entry in self.with_identifier(key)]
        return min(entries, key=lambda entry: (entry.is_preprint, entry.id), default=None)

    def get(self, name: str) -> Entry:
        if entry := self.find(name):
            return entry
        raise InputError(self.unknown(name))

    def unknown(self, name: str) -> str:
        return f'unknown ID "{name}"{did_you_mean(name, self.names())}'


class Library(Lookup):
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._entries: dict[str, Entry] = {}
        self._ids_by_name: dict[str, str] = {}
        self._ids_by_identifier: dict[str, list[str]] | None = None  # built when first needed
        self.deleted: set[str] = set()  # fingerprints of records that an import must not bring back
        self.changed = False
        for entry in entries:
            self.add(entry)

    @classmethod
    def read(cls, file: BinaryIO, track: Track = untracked) -> "Library":
        library = cls()
        deleted = codec.read_header(file.readline(), "library", FILE).get("deleted", [])
        if not isinstance(deleted, list):
            raise InputError('"deleted" must be a list', FILE, 1)
        library.deleted = set(map(str, deleted))
        for number, line in track(codec.numbered(file), "Reading the library"):
            try:
                library.add(codec.decode_line(line, FILE, number))
            except InputError as error:
                raise error.at(FILE, number) from None
        library.changed = False
        return library

    def lines(self) -> Iterator[bytes]:
        yield codec.to_line(codec.header("library") | ({"deleted": sorted(self.deleted)} if self.deleted else {}))
        for entry in self:
            yield codec.to_line(codec.encode(entry))

    def __iter__(self) -> Iterator[Entry]:
        return iter([self._entries[entry_id] for entry_id in sorted(self._entries)])

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._ids_by_name

    def names(self) -> Iterable[str]:
        return (name for entry in self._entries.values() for name in entry.names)

    def named(self, name: str) -> Entry | None:
        return self._entries.get(self._ids_by_name.get(name.lower(), ""))

    def with_identifier(self, key: str) -> list[Entry]:
        if self._ids_by_identifier is None:
            self._ids_by_identifier = {}
            for entry in self._entries.values():
                self._index_identifiers(entry)
        return [self._entries[entry_id] for entry_id in self._ids_by_identifier.get(key, ())]

    def add(self, entry: Entry) -> None:
        for name in entry.names:
            if name in self:
                raise InputError(name_clash(name, self._ids_by_name[name.lower()]))
        self._entries[entry.id] = entry
        for name in entry.names:
            self._ids_by_name[name.lower()] = entry.id
        self._index_identifiers(entry)
        self.changed = True

    def remove(self, entry: Entry) -> None:
        entry = self._entries.pop(entry.id)
        for name in entry.names:
            self._ids_by_name.pop(name.lower(), None)
        if self._ids_by_identifier is not None:
            for key in entry.identifiers.lookup_keys():
                self._ids_by_identifier[key].remove(entry.id)
        self.changed = True

    def replace(self, old: Entry, new: Entry) -> None:
        if new != old:
            self.remove(old)
            self.add(new)

    def _index_identifiers(self, entry: Entry) -> None:
        if self._ids_by_identifier is not None:
            for key in entry.identifiers.lookup_keys():
                self._ids_by_identifier.setdefault(key, []).append(entry.id)


def name_clash(name: str, owner: str) -> str:
    return f'"{name}" already names the entry {owner}'
