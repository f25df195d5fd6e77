"""Which device a training process uses, and its share of each batch."""

import logging

from transformers import TrainingArguments

from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)


def use_one_device(arguments: TrainingArguments) -> None:
    """Keep this process to one GPU. Trainer would use `DataParallel`, whose copies of a model have no dtype."""
    # torch warns of pinned memory that these cannot use.
    arguments.dataloader_pin_memory &= arguments.device.type not in ("cpu", "mps")
    if arguments.n_gpu > 1:
        logger.warning("This process uses one of %d GPUs. `accelerate launch --multi_gpu` uses all.", arguments.n_gpu)
        # transformers has no public way to set this once CUDA has started.
        arguments._n_gpu = 1


def spread_batch(arguments: TrainingArguments, total: int | None) -> None:
    """Set the batch size and gradient accumulation so that a step has `total` rows over all devices."""
    use_one_device(arguments)
    if total is None:
        return
    devices = arguments.world_size
    if total < 1 or total % devices:
        raise InputError(f"A batch of {total} rows cannot be shared evenly among {devices} devices.")
    share = total // devices
    size = max(size for size in range(1, arguments.per_device_train_batch_size + 1) if share % size == 0)
    arguments.per_device_train_batch_size = size * (devices if arguments.accelerator_config.split_batches else 1)
    arguments.gradient_accumulation_steps = share // size
