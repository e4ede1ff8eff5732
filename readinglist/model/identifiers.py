"""DOIs, arXiv IDs and OpenReview IDs, recognised and normalised without the network."""

import re
from typing import NamedTuple
from urllib.parse import unquote

_ARXIV_ID = r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]{2,10}(?:\.[a-z]{2})?/\d{7})(?:v\d+)?(?!\d)"
_ARXIV_MENTION = (
    rf"(?:arxiv\.org/+(?:abs|pdf|html)/|arxiv[:. ] ?|^abs/|alphaxiv\.org/abs/|huggingface\.co/papers/){_ARXIV_ID}"
)
_DOI = r"(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi: ?)?(10\.\d{4,9}/\S+)"
_OPENREVIEW = r"openreview\.net/(?:forum|pdf)\?(?:\S{0,80}&)?id=([\w-]+)"


class Identifiers(NamedTuple):
    doi: str = ""
    arxiv: str = ""  # without a version
    openreview: str = ""

    def filled_from(self, other: "Identifiers") -> "Identifiers":
        return Identifiers(self.doi or other.doi, self.arxiv or other.arxiv, self.openreview or other.openreview)

    def known(self) -> dict[str, str]:
        return {scheme: value for scheme, value in zip(self._fields, self, strict=True) if value}

    def comparable(self) -> dict[str, str]:
        """As they compare: DOIs ignore case, and arXiv's own DOI says no more than the arXiv ID."""
        known = self.known()
        doi = known.pop("doi", "").lower()
        return known | ({"doi": doi} if doi and not doi.startswith("10.48550/") else {})

    def without_arxiv_doi(self) -> "Identifiers":
        return self if "doi" in self.comparable() else self._replace(doi="")

    def lookup_keys(self) -> list[str]:
        # The space keeps these apart from IDs and aliases.
        return [f"{scheme} {value}" for scheme, value in self.comparable().items()] if any(self) else []

    def conflict_with(self, other: "Identifiers") -> bool:
        theirs = other.comparable()
        return any(theirs.get(scheme, value) != value for scheme, value in self.comparable().items())

    @property
    def url(self) -> str:
        if self.doi and (not self.arxiv or "doi" in self.comparable()):
            return f"https://doi.org/{self.doi}"
        if self.openreview:
            return f"https://openreview.net/forum?id={self.openreview}"
        return f"https://arxiv.org/abs/{self.arxiv}" if self.arxiv else ""


def arxiv_id(text: str) -> str:
    """The ID, if the text is one or mentions one together with arXiv."""
    found = re.fullmatch(_ARXIV_ID, text.strip(), re.IGNORECASE) or re.search(_ARXIV_MENTION, text, re.IGNORECASE)
    return found[1] if found else ""


def arxiv_id_of_number(text: str) -> str:
    """The ID that a spreadsheet took for a number, with its zeros and its point put back."""
    found = re.fullmatch(r"([0-9]{3,4})[.,]([0-9]{1,5})", text)
    month = found[1].zfill(4) if found else ""
    return arxiv_id(f"{month}.{found[2].ljust(5 if month >= '1501' else 4, '0')}") if found else ""


def doi(text: str) -> str:
    """The DOI, if the text is one or is its URL."""
    found = re.fullmatch(_DOI, text.strip(), re.IGNORECASE)
    return "" if not found else unquote(found[1]) if "doi.org/" in text else found[1]


def identifiers_in(text: str) -> Identifiers:
    """What a URL or a typed identifier names."""
    if not text:
        return Identifiers()
    forum = re.search(_OPENREVIEW, text)
    return Identifiers(doi(text), arxiv_id(text), forum[1] if forum else "")
