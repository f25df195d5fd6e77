"""The check's CPU time and memory as the source grows. It is BUMP's articles, over again if they are too few.

OMP_NUM_THREADS=1 python -m benchmarks.checking.cost bump/task1.jsonl.gz
"""

import argparse
import resource
import time
from itertools import cycle, islice

from benchmarks.checking.systems import bump_pairs, labelled_claims
from benchmarks.measuring import print_table
from framesem import load_checker
from framesem.checking.pipeline import DEFAULT_MODEL

_FURTHER_CLAIMS = 20


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    flags.add_argument("bump")
    flags.add_argument("--model", default=DEFAULT_MODEL)
    flags.add_argument("--words", type=int, nargs="+", default=[1000, 10_000, 100_000])
    arguments = flags.parse_args()
    pairs = bump_pairs(arguments.bump, "dev") + bump_pairs(arguments.bump, "report")
    filler = "\n\n".join(dict.fromkeys(pair["article"] for pair in pairs)).split(" ")
    claims = labelled_claims("dev")[: 1 + _FURTHER_CLAIMS]
    documents = "\n\n".join(dict.fromkeys(claim["source"] for claim in claims))
    table = []
    for words in arguments.words:
        # A new one for each length, so that nothing is parsed already.
        checker = load_checker(arguments.model)
        checker({"source": "The first call is slower.", "claim": "It is."})
        rest = " ".join(islice(cycle(filler), max(words - len(documents.split()), 0)))
        source, seconds = f"{documents}\n\n{rest}", []
        for claim in claims:
            start = time.process_time()
            checker({"source": source, "claim": claim["claim"]})
            seconds.append(time.process_time() - start)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 // 10**6
        table.append([f"{len(source.split()):,}", seconds[0], sum(seconds[1:]) / _FURTHER_CLAIMS, peak])
        del checker
    print_table(["Words", "The first claim, CPU seconds", "Each further claim", "Peak MB"], table, digits=2)


if __name__ == "__main__":
    main()
