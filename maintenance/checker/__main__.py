"""Train the bundled checker, calibrate it on the dev answers, and store it as an update to its encoder.

python -m maintenance.checker examples/recipes/checker.json DATA_FOLDER framesem/bundled/checker
"""

import argparse
import json
import logging
from pathlib import Path

import torch
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.utils.class_weight import compute_sample_weight
from transformers import AutoTokenizer, PreTrainedModel

from benchmarks.checking.answer_sets import labelled_answers, labelled_claims, ragtruth
from framesem.checking.labels import NO_CLAIM
from framesem.checking.loading import base_weights, load_checker
from framesem.checking.pipeline import CheckPipeline
from framesem.checking.scorers import Calibration, log_claims
from framesem.duplicates.embedding import load_embedder
from framesem.runtime import Runtime
from maintenance.checker.training import (
    CheckerRecipe,
    length_batches,
    train_checker,
    training_features,
    untrained_checker,
)
from modeling_frames.digests import write_digest
from modeling_frames.hub_files import UPDATE_NAME
from modeling_frames.weight_updates import save_update


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    flags.add_argument("recipe", type=Path)
    flags.add_argument("data", type=Path, help="the folder that benchmarks/README.md describes")
    flags.add_argument("output", type=Path, help="a folder, which --model then takes")
    arguments = flags.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("maintenance").setLevel(logging.INFO)
    recipe = CheckerRecipe(**json.loads(arguments.recipe.read_bytes()))
    tokenizer = AutoTokenizer.from_pretrained(recipe.model_name_or_path)
    features = training_features(recipe, arguments.data, tokenizer, load_embedder(runtime=Runtime(fast=True)))
    model = train_checker(untrained_checker(recipe), length_batches(features, recipe), recipe)
    save_checker(model, recipe, arguments.output)
    model.config.calibration = calibrate(load_checker(arguments.output, fast=True), arguments.data)._asdict()
    model.config.to_json_file(arguments.output / "config.json")


def calibrate(checker: CheckPipeline, data: Path) -> Calibration:
    """Fit Platt scaling to the dev answers, with a term for an answer's length.

    Within each set, the faithful answers weigh as much as the others, so that a score of 0.5 means even odds.
    """
    features, faithful, weights = [], [], []
    for rows in (ragtruth(data, "dev"), labelled_answers("dev"), labelled_claims("dev")):
        balance = compute_sample_weight("balanced", [row["faithful"] for row in rows])
        for row, verdict, weight in zip(rows, checker(rows), balance, strict=True):
            # A score of 0 comes from a rule, not from the model.
            if verdict["score"] > 0:
                claims = {sentence["text"] for sentence in verdict["sentences"] if sentence["label"] != NO_CLAIM}
                features.append([logit(verdict["score"]), log_claims(len(claims))])
                faithful.append(row["faithful"])
                weights.append(weight)
    fit = LogisticRegression().fit(features, faithful, sample_weight=weights)
    (slope, per_length), (intercept,) = fit.coef_[0].round(3).tolist(), fit.intercept_.round(3).tolist()
    return Calibration(slope, intercept, per_length)


def save_checker(model: PreTrainedModel, recipe: CheckerRecipe, folder: Path) -> None:
    model.config.architectures = [type(model).__name__]
    base = base_weights(recipe.model_name_or_path, {"dtype": torch.float32})
    save_update(model, folder, base=base, base_name=recipe.model_name_or_path, rank=recipe.lora_rank)
    write_digest(folder / UPDATE_NAME)


if __name__ == "__main__":
    main()
