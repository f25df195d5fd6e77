"""SS-MRC's settings. Each fusion and each ablation in the paper is a field."""

from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig

from modeling_frames.backbones import EncoderSizes, as_config
from modeling_frames.errors import InputError, check_version

SSMRC_VERSION = 3
FUSIONS = ("siamese", "mixed", "location_wise")
FUSION_BACKBONES = ("lstm", "gru", "transformer")
POOLINGS = ("final", "max")


class SSMRCConfig(EncoderSizes, PreTrainedConfig):
    """The settings of an SS-MRC model. `hidden_size`, `vocab_size` and the like are those of its context module.

    Args:
        encoder_config: The config of the context module: a BERT-like encoder, or an encoder-decoder such as T5.
        fusion: "siamese" (equations 1-3), "mixed" (4) or "location_wise" (5-6).
        fusion_backbone: What reads the labels: "lstm", "gru" or "transformer".
        pooling: How its states become one vector: the "final" ones, or their "max".
        fusion_size: The width of the label vectors, and of g^sf.
        definition_count: The frames and roles in the lexicon.
        definition_size: The width of their vectors.
        train_definitions: Whether training may change those vectors.
        use_syntax: False is the paper's -Syntax, which it equates with FSR.
        use_frames: False is -Frame semantics. Both false is the bare context module.
        use_context: False leaves out the context module and its g^x, to show what the labels know alone.
        one_frame_label: A word has only its frame, or else its innermost role, and not the sum of them all.
        dropout: On the label vectors and on g^sf.
        compare_events: Add a score for how each option fits the passage's events. It is not in the paper.
        temperature: What the scores are divided by, so that a probability of 0.9 is right nine times in ten.
    """

    model_type = "ssmrc"
    sub_configs: ClassVar = {"encoder_config": AutoConfig}
    keys_to_ignore_at_inference: ClassVar = ["hidden_states", "attentions"]

    format_version: int = SSMRC_VERSION
    encoder_config: Any = None
    fusion: str = "location_wise"
    fusion_backbone: str = "lstm"
    pooling: str = "final"
    fusion_size: int = 128
    definition_count: int = 12_649
    definition_size: int = 128
    train_definitions: bool = False
    use_syntax: bool = True
    use_frames: bool = True
    use_context: bool = True
    one_frame_label: bool = False
    dropout: float = 0.1
    compare_events: bool = False
    temperature: float = 1.0

    @property
    def reads_annotations(self) -> bool:
        """Whether the model has any use for a parse."""
        return self.use_syntax or self.use_frames or self.compare_events

    def __post_init__(self, **kwargs: Any) -> None:
        check_version(self.format_version, SSMRC_VERSION, "The SS-MRC model")
        # Version 1 lacks `compare_events` and `temperature`, whose defaults change nothing. Version 3 added `pooling`.
        if self.format_version < 3:
            self.pooling = "max"
        self.format_version = SSMRC_VERSION
        if not self.temperature > 0:
            raise InputError(f"temperature must be above 0, not {self.temperature}.")
        for name, options in (("fusion", FUSIONS), ("fusion_backbone", FUSION_BACKBONES), ("pooling", POOLINGS)):
            if getattr(self, name) not in options:
                raise InputError(f"{name} must be one of {', '.join(options)}, not {getattr(self, name)!r}.")
        if self.fusion_size < 4 or self.fusion_size % 4:
            raise InputError(f"fusion_size must be a positive multiple of 4, not {self.fusion_size}.")
        if not (self.use_syntax or self.use_frames or self.use_context):
            raise InputError("SS-MRC needs at least one of syntax, frames and context.")
        self.encoder_config = as_config(self.encoder_config)
        super().__post_init__(**kwargs)
