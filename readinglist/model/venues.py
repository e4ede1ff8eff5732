"""Short and full names of well-known venues."""

import re
from functools import lru_cache

FULL_NAMES = {
    "NeurIPS": "Advances in Neural Information Processing Systems",
    "ICML": "International Conference on Machine Learning",
    "ICLR": "International Conference on Learning Representations",
    "COLM": "Conference on Language Modeling",
    "COLT": "Conference on Learning Theory",
    "CoRL": "Conference on Robot Learning",
    "AISTATS": "International Conference on Artificial Intelligence and Statistics",
    "UAI": "Conference on Uncertainty in Artificial Intelligence",
    "AAAI": "AAAI Conference on Artificial Intelligence",
    "IJCAI": "International Joint Conference on Artificial Intelligence",
    "CVPR": "Conference on Computer Vision and Pattern Recognition",
    "ICCV": "International Conference on Computer Vision",
    "ECCV": "European Conference on Computer Vision",
    "WACV": "Winter Conference on Applications of Computer Vision",
    "ACL": "Annual Meeting of the Association for Computational Linguistics",
    "EMNLP": "Conference on Empirical Methods in Natural Language Processing",
    "JMLR": "Journal of Machine Learning Research",
    "TMLR": "Transactions on Machine Learning Research",
}
_SHORT_NAMES = {name.lower(): short for short, full in FULL_NAMES.items() for name in (short, full)} | {
    "nips": "NeurIPS"
}


@lru_cache(maxsize=4096)
def short_name(venue: str) -> str:
    """`NeurIPS` for any usual spelling of it; an unknown venue as it is."""
    core = re.sub(r"(?i)^(?:proceedings of )?(?:the )?(?:\d+(?:st|nd|rd|th) )?| \d+$", "", venue)
    return _SHORT_NAMES.get(core.lower(), venue)


def full_name(venue: str) -> str:
    return FULL_NAMES.get(short_name(venue), venue)


def is_preprint_server(venue: str) -> bool:
    return bool(re.match(r"(?i)(?:arxiv|corr\b|preprint|biorxiv|medrxiv)", venue))


def type_at(venue: str) -> str:
    """The entry type of a paper about which only its venue is known."""
    if not venue or is_preprint_server(venue):
        return "misc"
    if short_name(venue) not in FULL_NAMES and re.search(r"(?i)conf|proc\b|proceedings|workshop|sympos", venue):
        return "inproceedings"
    is_journal = re.search(r"(?i)journal|transactions|review|letters|annals|^nature|^science|pami", full_name(venue))
    return "article" if is_journal else "inproceedings"
