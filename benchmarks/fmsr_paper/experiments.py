"""The FMSR paper's experiments on QQP, and ours. It goes on where it stopped; report.py then makes the tables.

python -m benchmarks.fmsr_paper.experiments qqp/train.jsonl qqp/validation.jsonl qqp/test.jsonl paws_wiki/dev.tsv
"""

import multiprocessing
import os
from argparse import Namespace
from collections import Counter
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path

import torch

from benchmarks.fmsr_paper.qqp_features import read_features, write_features
from benchmarks.fmsr_paper.qqp_run import Run, train_and_score
from benchmarks.fmsr_paper.qqp_variants import ABLATIONS, MAIN, MAIN_SEEDS, PRESETS
from benchmarks.runs import Scores, inputs_key, remembered, run_flags

_SETS = ("train", "validation", "test", "paws")
_TUNED = ("bare", "paper", "grounded")


def parse_flags() -> Namespace:
    flags = run_flags(__doc__, "fmsr-paper")
    for name in _SETS:
        flags.add_argument(f"{name}_file", type=Path)
    flags.add_argument("--model_name_or_path", default="cross-encoder/ms-marco-MiniLM-L6-v2")
    flags.add_argument("--preset", choices=PRESETS, default="small")
    flags.add_argument("--features", type=Path, default=Path("runs/qqp-features"))
    flags.add_argument("--bf16", action="store_true")
    arguments = flags.parse_args()
    files = (getattr(arguments, f"{name}_file") for name in _SETS)
    key = inputs_key(*files, arguments.model_name_or_path, tuple(PRESETS[arguments.preset]), arguments.bf16)
    arguments.results, arguments.features = arguments.results / key, arguments.features / key
    print(f"The results are in {arguments.results}.")
    return Namespace(**vars(arguments), **PRESETS[arguments.preset]._asdict())


def take_device(turns: "multiprocessing.Queue[str]") -> None:
    os.environ["CUDA_VISIBLE_DEVICES"] = turns.get()
    # cuDNN's attention is planned anew for each shape, and batches here have many.
    torch.backends.cuda.enable_cudnn_sdp(False)


def pool_of(jobs: int) -> ProcessPoolExecutor:
    """The jobs share the GPUs out among them, one each."""
    visible = os.environ.get("CUDA_VISIBLE_DEVICES") or ",".join(map(str, range(torch.cuda.device_count())))
    devices, context = visible.split(","), multiprocessing.get_context("spawn")
    turns = context.Queue()
    for job in range(jobs):
        turns.put(devices[job % len(devices)])
    return ProcessPoolExecutor(jobs, context, take_device, (turns,))


def frames_per_text(features: Path) -> Scores:
    """Figure 6."""
    sides = [side for row in read_features(features, "train") for side in row["structures"]]
    return {
        str(count): texts for count, texts in sorted(Counter(len(side) * bool(side[0][0]) for side in sides).items())
    }


def main() -> None:
    arguments = parse_flags()
    write_features(arguments)
    with pool_of(arguments.jobs) as pool:

        def start(name: str, run: Run) -> "Future[Scores]":
            return pool.submit(remembered, arguments.results / f"{name}.json", train_and_score, run, arguments)

        trials = {
            family: [
                start(f"trial-{family}-{rate:g}", Run(MAIN[family], rate, 0, ())) for rate in arguments.learning_rates
            ]
            for family in _TUNED
        }
        # Trees have no learning rate to wait for.
        started = [start(f"gbdt-{seed}", Run(MAIN["gbdt"], 0.1, seed)) for seed in range(1, 1 + MAIN_SEEDS)]
        remembered(arguments.results / "frames-per-text.json", frames_per_text, arguments.features)
        best = {
            family: max((run.result() for run in runs), key=lambda s: s["validation"])
            for family, runs in trials.items()
        }
        for variants, seeds, sets in (
            (MAIN, MAIN_SEEDS, Run.scored_on),
            (ABLATIONS, arguments.ablation_seeds, ("test",)),
        ):
            started += [
                start(f"{name}-{seed}", Run(variant, best[variant.family]["learning_rate"], seed, sets))
                for seed in range(1, 1 + seeds)
                for name, variant in variants.items()
                if variant.family in best
            ]
        for run in started:
            run.result()


if __name__ == "__main__":
    main()
