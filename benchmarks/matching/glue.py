"""FMSR beside its bare encoder on one task, each trained by run_glue_fmsr.py: a row of the table in docs/training.md.

python -m benchmarks.matching.glue --task_name mrpc [more flags of run_glue_fmsr.py]
"""

import sys

from benchmarks.measuring import print_table
from benchmarks.runs import train


def main() -> None:
    run = "run_glue_fmsr.py", "fmsr_small.json", *sys.argv[1:]
    fmsr, bare = train(*run), train(*run, "--max_structures", "0")
    metrics = (name for name in fmsr if not name.endswith("samples"))
    print_table(["Metric", "FMSR", "Bare encoder"], [(name, 100 * fmsr[name], 100 * bare[name]) for name in metrics])


if __name__ == "__main__":
    main()
