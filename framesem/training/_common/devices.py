"""Which device a training process uses."""

import logging

from transformers import TrainingArguments

logger = logging.getLogger(__name__)


def use_one_device(arguments: TrainingArguments) -> None:
    """A lone process that sees several GPUs would use `DataParallel`, whose copies of a model have no dtype."""
    if arguments.n_gpu > 1:
        logger.warning("This process uses one of %d GPUs. `accelerate launch --multi_gpu` uses all.", arguments.n_gpu)
        arguments._n_gpu = 1
