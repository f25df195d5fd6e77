"""The model-labelled claims again, with each one's source put at the start, middle or end of 10,000 words.

The other words are the other sources of that half, which are on like topics, spread among BUMP's articles.

python -m benchmarks.checking.long_sources bump/task1.jsonl.gz --half report --models fmsr-nli
"""

from collections.abc import Sequence
from itertools import chain, zip_longest
from statistics import fmean

from benchmarks.checking.remembering import remembering_checker
from benchmarks.checking.systems import bump_pairs, holds_deciding, is_right, labelled_claims, parse_flags
from benchmarks.measuring import print_table

_WORDS = 10_000
_PLACES = {"Its own source": None, "At the start": 0.0, "In the middle": 0.5, "At the end": 1.0}


def main() -> None:
    flags = parse_flags(__doc__, bump=True)
    claims = labelled_claims(flags.half)
    sources = list(dict.fromkeys(claim["source"] for claim in claims))
    articles = list(dict.fromkeys(pair["article"] for pair in bump_pairs(flags.bump, flags.half)))
    documents = list(filter(None, chain.from_iterable(zip_longest(sources, articles))))
    for model in flags.models:
        checker, table = remembering_checker(model, flags), []
        for name, place in _PLACES.items():
            long = {source: source if place is None else _buried(source, documents, place) for source in sources}
            rows = [claim | {"source": long[claim["source"]]} for claim in claims]
            both = list(zip(rows, checker(rows), strict=True))
            right = fmean(is_right(*pair) for pair in both)
            held = fmean(holds_deciding(row, verdict) for row, verdict in both if row["deciding"])
            table.append([name, fmean(len(text.split()) for text in long.values()), 100 * right, 100 * held])
        print_table([f"`{model}`", "Words", "Right", "Evidence holds what decides"], table, digits=0)


def _buried(source: str, documents: Sequence[str], place: float) -> str:
    others, words = [], len(source.split())
    for document in documents:
        if document != source and words < _WORDS:
            others.append(document)
            words += len(document.split())
    others.insert(round(place * len(others)), source)
    return "\n\n".join(others)


if __name__ == "__main__":
    main()
