"""Which checkpoint a training run goes on from."""

import logging
from pathlib import Path

from transformers import TrainingArguments

from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)


def checkpoint_to_resume(arguments: TrainingArguments) -> str | None:
    """The one that was asked for, or else the last in the output folder that was written to its end."""
    if named := arguments.resume_from_checkpoint:
        if not _is_complete(Path(named)):
            raise InputError(f"Cannot resume from {named}: it is not a complete checkpoint.")
        return named
    complete = [folder for folder in Path(arguments.output_dir).glob("checkpoint-*") if _is_complete(folder)]
    if not complete:
        return None
    last = max(complete, key=lambda folder: (len(folder.name), folder.name))
    logger.warning("Resuming from %s. To start afresh, use another output folder.", last)
    return str(last)


def _is_complete(checkpoint: Path) -> bool:
    # Trainer writes its state last.
    state = checkpoint / "trainer_state.json"
    return state.is_file() and state.read_bytes().rstrip(b" ").endswith(b"\n}\n")
