"""Train the bundled checker, calibrate it on the dev answers, and store it as an update to its encoder.

python -m maintenance.checker examples/recipes/checker.json DATA_FOLDER framesem/bundled/checker
"""

import argparse
import json
import logging
from pathlib import Path

import numpy as np
import torch
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from transformers import AutoTokenizer, PreTrainedModel

from benchmarks.checking.answer_sets import labelled_answers, ragtruth
from framesem.checking.loading import base_weights
from framesem.checking.pipeline import CheckPipeline
from framesem.checking.scorers import Matcher
from framesem.duplicates.embedding import load_embedder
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
    batches = length_batches(training_features(recipe, arguments.data, tokenizer), recipe)
    model = train_checker(untrained_checker(recipe), batches, recipe)
    calibrate(Matcher(model, tokenizer), arguments.data)
    save_checker(model, recipe, arguments.output)


def calibrate(matcher: Matcher, data: Path) -> None:
    """Fit Platt scaling to the dev answers, so that at a score of 0.5 an answer is as likely faithful as not."""
    rows = ragtruth(data, "dev") + labelled_answers("dev")
    verdicts = CheckPipeline(matcher, load_embedder())(rows)
    scores = np.array([verdict["score"] for verdict in verdicts])
    # A score of 0 comes from a rule, not from the model.
    is_fitted, faithful = scores > 0, np.array([row["faithful"] for row in rows])
    fit = LogisticRegression(class_weight="balanced").fit(logit(scores[is_fitted])[:, None], faithful[is_fitted])
    matcher.model.config.calibration = [round(fit.coef_.item(), 3), round(fit.intercept_.item(), 3)]


def save_checker(model: PreTrainedModel, recipe: CheckerRecipe, folder: Path) -> None:
    model.config.architectures = [type(model).__name__]
    base = base_weights(recipe.model_name_or_path, {"dtype": torch.float32})
    save_update(model, folder, base=base, base_name=recipe.model_name_or_path, rank=recipe.lora_rank)
    write_digest(folder / UPDATE_NAME)


if __name__ == "__main__":
    main()
