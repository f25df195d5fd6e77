"""Retrain the bundled fmsr-snli on the bundled parser, and store it. Flags go on to run_glue_fmsr.py.

python maintenance/retrain_fmsr_snli.py --train_file snli/train.jsonl --validation_file snli/validation.jsonl
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from framesem._bundled import BUNDLED
from framesem._loading import load_model, save_as_update

EXAMPLES = Path(__file__).parents[1] / "examples"
BACKBONE = "cross-encoder/nli-MiniLM2-L6-H768"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, EXAMPLES / "run_glue_fmsr.py", EXAMPLES / "recipes/fmsr_snli.json", *sys.argv[1:]]
        if failure := subprocess.call([*map(str, command), "--model_name_or_path", BACKBONE, "--output_dir", folder]):
            sys.exit(failure)
        save_as_update(*load_model(folder), BACKBONE, BUNDLED / "fmsr-snli")


if __name__ == "__main__":
    main()
