"""What a bundled model leaves out, under the model's own names: its backbone's weights, and the shared definitions."""

from typing import Any

from torch import Tensor

from frame_parsing.lexicon.definitions import definition_table
from modeling_fmsr import FMSRConfig
from modeling_frames.classifiers import load_classifier
from modeling_ssmrc.readers_ssmrc import load_reader


def of_matcher(backbone: str, hub_options: dict[str, Any]) -> dict[str, Tensor]:
    classifier, _, _ = load_classifier(backbone, FMSRConfig, hub_options)
    weights = {f"fmsr.encoder.{name}": weight for name, weight in classifier.pretrained.items()}
    return weights | {"fmsr.frame_branch.definitions.weight": definition_table()}


def of_reader(backbone: str, hub_options: dict[str, Any]) -> dict[str, Tensor]:
    weights = load_reader(backbone, hub_options).backbone.state_dict(prefix="ssmrc.backbone.")
    return weights | {"ssmrc.fusion_branch.words.definitions.weight": definition_table()}
