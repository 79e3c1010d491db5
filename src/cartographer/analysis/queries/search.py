"""An inverted index of the source."""

from collections import defaultdict

from msgspec import Struct

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.queries.terms import count_terms


class SearchIndex(Struct, frozen=True):
    postings: dict[str, dict[str, int]]


def build_search_index(codebase: Codebase) -> SearchIndex:
    postings: dict[str, dict[str, int]] = defaultdict(dict)
    for path in codebase.subject:
        for term, count in count_terms(codebase.tree.read(path)).items():
            postings[term][path] = count
    return SearchIndex(postings)
