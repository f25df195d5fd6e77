"""FMSR's settings. Each variant in the paper's ablations is a field."""

from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig

from frame_parsing.records import FRAMES_AND_SYNTAX, SENTENCE_LAYERS
from modeling_frames.backbones import EncoderSizes, as_config
from modeling_frames.errors import InputError, check_version

FMSR_VERSION = 2


class FMSRConfig(EncoderSizes, PreTrainedConfig):
    """The settings of an FMSR model. `hidden_size`, `vocab_size` and the like are those of its encoder.

    Args:
        encoder_config: The config of any BERT-like encoder.
        max_structures: How many structures of each text are read, widest first. 0 is the bare encoder; None keeps all.
        structure_size: The width of the BiLSTM, and of everything after it.
        definition_count: The frames and roles in the lexicon.
        definition_size: The width of their vectors.
        train_definitions: Whether training may change those vectors.
        use_co_attention: False is the paper's -CoAttention.
        use_self_attention: False is -SelfAttention, which sums the structures. Both false is -Attention.
        use_frames: False is -Frame: the target's words stand for the frame.
        use_elements: False is -Frame elements: the filler's words stand for the role.
        use_definitions: False is -Definition: the vectors start uniform in [-1, 1].
        use_context: False leaves out the encoder and its c^r, to show what the frames know alone.
        grounded: Ours, not the paper's. Each frame and role also carries its words, as the encoder read them, and the
            two texts are compared role by role.
        compare_events: Ours too. Each word also carries flags for how its role differs in the other text, by the
            events, frames and syntax of both. It needs a processor with `events`.
        compare_syntax: The same comparison by syntax alone, which spares the parser most of its work.
        event_size: The width of that comparison.
        both_orders: The encoder reads a pair both ways round, at twice the cost. It needs such a processor too.
        dropout: On the definition vectors and on c^f.
        takes_pairs: Whether the model was trained on pairs or on single texts, if that is known.
    """

    model_type = "fmsr"
    sub_configs: ClassVar = {"encoder_config": AutoConfig}
    keys_to_ignore_at_inference: ClassVar = ["hidden_states", "attentions", "co_attentions", "self_attentions"]

    format_version: int = FMSR_VERSION
    encoder_config: Any = None
    max_structures: int | None = 3
    structure_size: int = 300
    definition_count: int = 12_649
    definition_size: int = 128
    train_definitions: bool = False
    use_co_attention: bool = True
    use_self_attention: bool = True
    use_frames: bool = True
    use_elements: bool = True
    use_definitions: bool = True
    use_context: bool = True
    grounded: bool = False
    compare_events: bool = False
    compare_syntax: bool = False
    event_size: int = 128
    both_orders: bool = False
    dropout: float = 0.1
    takes_pairs: bool | None = None

    @property
    def compares_words(self) -> bool:
        return self.compare_events or self.compare_syntax

    @property
    def parsed_layers(self) -> tuple[str, ...]:
        """The annotation layers that the logits depend on. A bare encoder has none."""
        if self.compare_events:
            return SENTENCE_LAYERS
        if self.max_structures != 0:
            return FRAMES_AND_SYNTAX
        return ("syntax",) if self.compare_syntax else ()

    @property
    def reads_states(self) -> bool:
        """Whether anything reads the encoder's state of each token, besides c^r."""
        return self.grounded or self.compares_words

    def __post_init__(self, **kwargs: Any) -> None:
        check_version(self.format_version, FMSR_VERSION, "The FMSR model")
        # Version 1 lacks `compare_syntax`, whose default changes nothing.
        self.format_version = FMSR_VERSION
        if self.max_structures is not None and self.max_structures < 0:
            raise InputError(f"max_structures must be 0 or more, or None for all, not {self.max_structures}.")
        if not self.use_context and (self.max_structures == 0 or not self.use_frames or not self.use_elements):
            raise InputError("Without the encoder (use_context), FMSR needs structures, frames and elements.")
        if self.grounded and (self.max_structures == 0 or not self.use_context):
            raise InputError("A grounded FMSR needs both the encoder (use_context) and structures.")
        if (self.compares_words or self.both_orders) and not self.use_context:
            raise InputError("compare_events, compare_syntax and both_orders need the encoder (use_context).")
        self.encoder_config = as_config(self.encoder_config)
        super().__post_init__(**kwargs)
