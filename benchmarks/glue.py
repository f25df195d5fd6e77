"""FMSR beside its bare encoder on one task, each trained by run_glue_fmsr.py: a row of the table in docs/training.md.

python benchmarks/glue.py --task_name mrpc [more flags of run_glue_fmsr.py]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import print_table

EXAMPLES = Path(__file__).parents[1] / "examples"
METRICS = ("accuracy", "f1", "matthews_correlation", "pearson", "spearmanr")


def scores(*flags: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        script = [str(EXAMPLES / "run_glue_fmsr.py"), str(EXAMPLES / "recipes/fmsr_small.json")]
        launch = [sys.executable, "-m", "accelerate.commands.launch"]
        subprocess.run([*launch, *script, *flags, "--output_dir", folder], check=True, stdout=sys.stderr)
        results = json.loads(Path(folder, "eval_results.json").read_text())
    return {name: 100 * results[f"eval_{name}"] for name in METRICS if f"eval_{name}" in results}


def main() -> None:
    fmsr, bare = scores(*sys.argv[1:]), scores(*sys.argv[1:], "--max_structures", "0")
    print_table(["Metric", "FMSR", "Bare encoder"], [(name, fmsr[name], bare[name]) for name in fmsr])


if __name__ == "__main__":
    main()
