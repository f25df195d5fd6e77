"""What --fast does to the embedding model's time, and to the pairs that `dedupe` judges, on the dev tickets.

python -m benchmarks.speed.embedder
"""

import time

from benchmarks.matching.tickets import Half
from benchmarks.measuring import print_table
from framesem.duplicates.embedding import EMBEDDING_MODEL, MIN_SIMILARITY, NEIGHBOURS, embed, load_embedder
from framesem.runtime import Runtime


def main() -> None:
    table = []
    for name, fast in (("fp32", False), ("`--fast`", True)):
        embed(embedder := load_embedder(EMBEDDING_MODEL, Runtime("cpu", fast=fast)), ["A warm-up."])
        start = time.process_time()
        tickets = Half("dev", embedder)
        table.append((name, time.process_time() - start, *tickets.recalled(NEIGHBOURS, MIN_SIMILARITY)))
    print_table([f"{len(tickets.texts)} tickets", "CPU seconds", "Candidates", "Duplicate pairs among them"], table, 2)


if __name__ == "__main__":
    main()
