"""The check on model-labelled claims about reports, contracts and support articles.

python -m benchmarks.checking.claims --half report
"""

from collections import Counter
from statistics import fmean

from benchmarks.checking.systems import Row, holds_deciding, is_right, labelled_claims, parse_flags, systems
from benchmarks.measuring import print_table

# For each kind of error, the differences that name it rightly.
_NAMES = {
    "name": {"name"},
    "negation": {"negation"},
    "number": {"number"},
    "wrong_direction": {"swapped_roles", "opposite"},
    "wrong_doer": {"swapped_roles", "name"},
}


def main() -> None:
    flags = parse_flags(__doc__, bump=False)
    rows, overall, by_kind = labelled_claims(flags.half), [], {}
    for name, system in systems(flags):
        both = list(zip(rows, system(rows), strict=True))
        true, false = ([pair for pair in both if (pair[0]["label"] == "supported") == side] for side in (True, False))
        shares = [fmean(is_right(*pair) for pair in part) for part in (both, true, false)]
        shares.append(fmean(row["label"] == verdict["label"] for row, verdict in both))
        shares.append(fmean(holds_deciding(row, verdict) for row, verdict in both if row["deciding"]))
        shares.append(fmean(_names_the_error(row, verdict) for row, verdict in both if row["kind"] in _NAMES))
        words = fmean(sum(len(row["source"][slice(*span)].split()) for span in one["evidence"]) for row, one in both)
        overall.append([name, *(100 * share for share in shares), words])
        by_kind[name] = Counter(row["kind"] for row, verdict in both if is_right(row, verdict))
    header = ["Right", "True claims", "False claims", "Of three labels"]
    header += ["Evidence holds what decides", "Names the error", "Words of evidence"]
    print_table([f"{len(rows)} claims", *header], overall, digits=0)
    kinds = sorted(Counter(row["kind"] for row in rows).items())
    print_table(["Right", "Claims", *by_kind], ([k, n, *(right[k] for right in by_kind.values())] for k, n in kinds))


def _names_the_error(row: Row, verdict: Row) -> bool:
    return any(found["kind"] in _NAMES[row["kind"]] for found in verdict["differences"])


if __name__ == "__main__":
    main()
