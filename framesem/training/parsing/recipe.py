"""The flags of train_frame_parser.py."""

from dataclasses import dataclass

from framesem.hub.licenses import checked_license
from framesem.scripts import flag
from modeling_frames.errors import InputError

_SIZES = ("encoder_layers", "intermediate_size", "lstm_layers")


@dataclass
class ParserRecipe:
    """The parser's starting point, data and settings. Files may be in any format that `read_annotations` reads."""

    encoder: str | None = flag(None, "Train a new parser on this encoder. Without it, a parser is fine-tuned.")
    parser: str | None = flag(None, "The parser to fine-tune. The default is the bundled one.")
    lexicon: str | None = flag(None, "A file of your own frames or rolesets, to add. Its examples are learned too.")
    own_frames_only: bool = flag(False, "Train only what belongs to your own frames. It suits a few examples.")
    encoder_layers: int | None = flag(None, "Keep this many layers: an encoder's first, or a parser's evenly spaced.")
    intermediate_size: int | None = flag(None, "Keep this many neurons in each feed-forward layer of the encoder.")
    lstm_layers: int | None = flag(None, "The layers of the two LSTMs, for frames' roles and for events' arguments.")

    teacher: str | None = flag(None, "The parser that labels whatever the files do not. By default, the starting one.")
    teacher_encoder: str | None = flag(None, "Train a teacher on this encoder first, in output_dir/teacher.")
    teacher_steps: int = flag(2000, "The steps for that teacher.")
    teacher_learning_rate: float = flag(1.5e-4, "For that teacher's encoder, which is trained whole.")

    framenet_dir: str | None = flag(None, "Learn from NLTK's FrameNet too, converted once into this folder.")
    train_files: list[str] = flag([], "Annotations in which every target is marked.")
    exemplar_files: list[str] = flag([], "Annotations in which only some targets are marked.")
    treebank_files: list[str] = flag([], "Annotations of syntax alone.")
    event_files: list[str] = flag([], "Annotations in which every event is marked, or PropBank's records.")
    propbank_frames_dir: str | None = flag(None, "Take the rolesets in this folder, and learn from their examples.")
    longest_example: int = flag(25, "Leave out the rolesets' examples that have more words.")
    plain_files: list[str] = flag([], "Text without labels, a sentence a line, for the teacher to label.")

    validation_files: list[str] = flag([], "Like train_files; for thresholds, calibration and scores.")
    treebank_validation_files: list[str] = flag([], "Like treebank_files; for scores.")
    event_validation_files: list[str] = flag([], "Like event_files; for scores.")
    event_test_files: list[str] = flag([], "The rolesets' examples that repeat a sentence of these are left out.")

    train_repeats: int = flag(1, "Passes over train_files in each epoch.")
    exemplar_share: float = flag(1.0, "Learn from this share of the exemplars, drawn with the seed.")
    treebank_repeats: int = flag(1, "Passes over treebank_files in each epoch.")
    event_repeats: int = flag(1, "Passes over event_files in each epoch.")
    batch_words: int = flag(1024, "The words in a batch, on each device.")
    lora_rank: int = flag(96, "The rank of the encoder's update. 0 trains the whole encoder.")
    freeze_embeddings: bool = flag(False, "Without LoRA too, keep the encoder's word embeddings as they are.")
    encoder_learning_rate: float | None = flag(
        None, "By default learning_rate, or a tenth of it without LoRA. At 0, only the heads that have labels change."
    )
    soap: bool = flag(False, "Optimise with SOAP instead of --optim. A step costs more, and distilling needs fewer.")
    dropout: float | None = flag(None, "In the heads. The encoder then has half of it.")
    license: str = flag("other", "The Hub's id of the card's licence. It cannot drop the base model's terms.")
    overwrite_output_dir: bool = flag(False, "Start afresh, and replace the checkpoints and the model in output_dir.")

    def __post_init__(self) -> None:
        self.license = checked_license(self.license)

    def check(self) -> None:
        """Refuse flags that contradict each other, or are out of range."""
        if self.encoder and self.parser:
            raise InputError("Give an encoder for a new parser, or a parser to fine-tune, but not both.")
        if self.teacher and self.teacher_encoder:
            raise InputError("Give a finished teacher, or an encoder for a new one, but not both.")
        if self.own_frames_only and (self.encoder or any(getattr(self, name) for name in _SIZES)):
            raise InputError("own_frames_only keeps a trained parser as it is, so give no new encoder or size.")
        if self.plain_files and not (self.teacher or self.teacher_encoder or self.learns_from_its_start):
            raise InputError("Nothing would label plain_files. Give a teacher, or a teacher_encoder.")
        if not 0 <= self.exemplar_share <= 1:
            raise InputError(f"exemplar_share must be from 0 to 1, not {self.exemplar_share}.")
        for name in (*_SIZES, "teacher_steps"):
            if (count := getattr(self, name)) is not None and count < 1:
                raise InputError(f"{name} must be at least 1, not {count}.")

    @property
    def learns_from_its_start(self) -> bool:
        """Whether the starting parser is the teacher. A frozen encoder forgets nothing, and so needs none."""
        is_frozen = self.own_frames_only or self.encoder_learning_rate == 0
        return not (self.encoder or self.teacher or self.teacher_encoder or is_frozen)
