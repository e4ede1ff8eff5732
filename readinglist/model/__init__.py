"""Entries, names, links, lists and IDs. Nothing here reads or writes a file."""
