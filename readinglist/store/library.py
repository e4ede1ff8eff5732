"""The library in memory: entries by any of their names."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import filterfalse, islice
from typing import BinaryIO

from readinglist.model.entry import Entry
from readinglist.model.identifiers import identifiers_in
from readinglist.model.ids import is_safe_key, text_fingerprint, work_fingerprint
from readinglist.problems import InputError, Problem, did_you_mean
from readinglist.progress import Track, untracked
from readinglist.store import codec

FILE = "library.jsonl"
_MOST_UNDER_ONE_KEY = 20  # which keeps work on a file of like-titled records linear
_Keys = Callable[[Entry], list[str]]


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
        self._tables: dict[_Keys, dict[str, dict[str, None]]] = {}  # IDs by key; each is built when first needed
        self.deleted: set[str] = set()  # fingerprints of records that an import must not bring back
        self.changed = False
        for entry in entries:
            self.add(entry)

    @classmethod
    def read(cls, file: BinaryIO, track: Track = untracked, problems: list[Problem] | None = None) -> "Library":
        """A bad line raises `InputError`, unless there is a list of `problems` to gather it and lesser faults in."""
        library = cls()
        deleted = codec.read_header(file.readline(), "library", FILE).get("deleted", [])
        if not isinstance(deleted, list):
            raise InputError('"deleted" must be a list', FILE, 1)
        library.deleted = set(map(str, deleted))
        for number, line in track(codec.numbered(file), "Reading the library"):
            try:
                library.add(entry := codec.decode_line(line, FILE, number))
                if problems is not None and (unsafe := next(filterfalse(is_safe_key, entry.names), None)) is not None:
                    raise InputError(f'"{unsafe}" is not safe as a citation key')
            except InputError as error:
                if problems is None:
                    raise error.at(FILE, number) from None
                problems += error.at(FILE, number).problems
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
        return self._having(_identifier_keys, key)

    def namesakes(self, entry: Entry) -> list[Entry]:
        """The entries that share an identifier with this one, or its title and first author."""
        return [
            other
            for keys_of in (_identifier_keys, _title_keys)
            for key in keys_of(entry)
            for other in self._having(keys_of, key)
        ]

    def with_abstract_of(self, entry: Entry) -> list[Entry]:
        return [other for key in _abstract_keys(entry) for other in self._having(_abstract_keys, key)]

    def add(self, entry: Entry) -> None:
        for name in entry.names:
            if name in self:
                raise InputError(name_clash(name, self._ids_by_name[name.lower()]))
        self._entries[entry.id] = entry
        for name in entry.names:
            self._ids_by_name[name.lower()] = entry.id
        for keys_of in self._tables:
            self._enter(keys_of, entry)
        self.changed = True

    def remove(self, entry: Entry) -> None:
        entry = self._entries.pop(entry.id)
        for name in entry.names:
            self._ids_by_name.pop(name.lower(), None)
        for keys_of, table in self._tables.items():
            for key in keys_of(entry):
                del table[key][entry.id]
        self.changed = True

    def replace(self, old: Entry, new: Entry) -> None:
        if new != old:
            self.remove(old)
            self.add(new)

    def _having(self, keys_of: _Keys, key: str) -> list[Entry]:
        if keys_of not in self._tables:
            self._tables[keys_of] = {}
            for entry in self._entries.values():
                self._enter(keys_of, entry)
        return [self._entries[name] for name in islice(self._tables[keys_of].get(key, ()), _MOST_UNDER_ONE_KEY)]

    def _enter(self, keys_of: _Keys, entry: Entry) -> None:
        for key in keys_of(entry):
            self._tables[keys_of].setdefault(key, {})[entry.id] = None


def _identifier_keys(entry: Entry) -> list[str]:
    return entry.identifiers.lookup_keys()


def _title_keys(entry: Entry) -> list[str]:
    return [work_fingerprint(entry)] if entry.title else []


def _abstract_keys(entry: Entry) -> list[str]:
    return [text_fingerprint(entry.abstract.plain)] if entry.abstract else []


def name_clash(name: str, owner: str) -> str:
    return f'"{name}" already names the entry {owner}'
