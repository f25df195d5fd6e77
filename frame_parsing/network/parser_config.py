"""The shape of a frame parser's network, its label sets and its decoding settings."""

from dataclasses import field
from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig

from modeling_frames.backbones import as_config
from modeling_frames.errors import check_version

PARSER_VERSION = 2


class FrameParserConfig(PreTrainedConfig):
    model_type = "frame_parser"
    sub_configs: ClassVar = {"encoder_config": AutoConfig}

    format_version: int = PARSER_VERSION
    encoder_config: Any = None

    # What the lexicon holds.
    frame_count: int = 1
    role_count: int = 1
    role_name_count: int = 1
    most_roles: int = 1
    unit_count: int = 1
    definition_size: int = 128

    # What the treebank holds. A parser trained without one has none of these, and gives no syntax.
    dependency_labels: list[str] = field(default_factory=list)
    parts_of_speech: list[str] = field(default_factory=list)
    lemma_rules: list[list[Any]] = field(default_factory=list)

    # A parser without rolesets finds no events.
    roleset_count: int = 0
    # The width of the head for entities. A parser without one has 0.
    entity_size: int = 0

    head_size: int = 256
    label_size: int = 64
    element_lstm_size: int = 128
    element_lstm_layers: int = 2
    event_lstm_size: int = 96
    event_lstm_layers: int = 2
    dropout: float = 0.2

    # FrameNet marks only the words that it lists, so other verbs are kept by how likely their best frame is.
    unlisted_verb_threshold: float = 0.5
    predicate_threshold: float = 0.5
    argument_threshold: float = 0.4
    # A less likely link is left out, since a wrong name is worse than a pronoun.
    entity_threshold: float = 0.5

    # Chosen on dev data after training. A calibration is the weight of a logit, and a bias.
    target_threshold: float = 0.5
    element_threshold: float = 0.4
    target_calibration: list[float] = field(default_factory=lambda: [1.0, 0.0])
    frame_calibration: list[float] = field(default_factory=lambda: [1.0, 0.0])
    element_calibration: list[float] = field(default_factory=lambda: [1.0, 0.0])

    def __post_init__(self, **kwargs: Any) -> None:
        check_version(self.format_version, PARSER_VERSION, "The parser")
        self.encoder_config = as_config(self.encoder_config)
        super().__post_init__(**kwargs)
