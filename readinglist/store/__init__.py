"""The workspace on disk: the library, list files, link verdicts and the search index."""
