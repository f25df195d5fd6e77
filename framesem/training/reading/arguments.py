"""The flags of `run_mctest_ssmrc.py`: those of transformers' `run_swag.py`, and ours."""

from dataclasses import dataclass

from framesem.scripts import flag
from framesem.training.common.arguments import BackboneArguments, RowArguments
from modeling_ssmrc.configuration_ssmrc import FUSION_BACKBONES, FUSIONS, POOLINGS


@dataclass
class ReaderArguments(BackboneArguments):
    """The context module to build on, and the variant of SS-MRC."""

    freeze_decoder: bool = flag(False, "Leave an encoder-decoder's decoder as it is.")
    frozen_layers: int = flag(0, "Leave this many of the encoder's lower layers as they are, and cache their output.")
    context_dropout: bool = flag(True, "False turns off the context module's dropout, and its gradient checkpointing.")
    fusion: str | None = flag(None, "The default is location_wise.", choices=FUSIONS)
    fusion_backbone: str | None = flag(None, "The default is lstm.", choices=FUSION_BACKBONES)
    pooling: str | None = flag(None, "Of the backbone's states. The default is final.", choices=POOLINGS)
    compare_events: bool = flag(False, "Add a score for how each option fits the passage's events.")
    lettered: bool = flag(False, "Have an encoder-decoder answer with an option's letter, and not with its words.")
    calibrate: bool = flag(False, "After training, fit the temperature of the scores to the validation questions.")
    without: list[str] = flag([], "Parts to leave out.", choices=["syntax", "frames", "context"])


@dataclass
class QuestionArguments(RowArguments):
    """The questions to learn from: files, or a Hub data set."""

    train_file: list[str] = flag([], "MCTest's .tsv, RACE, DREAM, or tables of passage, question, choices and label.")
    validation_file: list[str] = flag([], "Like train_file. Each is also scored by itself.")
    test_file: list[str] = flag([], "Like validation_file; they need no labels.")
    max_seq_length: int | None = flag(None, "The most tokens in a row: by default, all that the model takes.")
    long_passages: str | None = flag(
        None, "Keep the evidence (the default), or the beginning.", choices=["evidence", "cut"]
    )
    preprocessing_num_workers: int | None = flag(None, "Accepted as in run_swag.py. The parser uses every core anyway.")
