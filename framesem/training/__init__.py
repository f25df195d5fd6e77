"""The steps of the example scripts, for those who copy and change them."""

from framesem.training._arguments import DataArguments, ModelArguments
from framesem.training._features import featurize
from framesem.training._metrics import glue_metrics
from framesem.training._models import load_fmsr
from framesem.training._runs import evaluate, predict, spread_batch, train
from framesem.training._tasks import Task, load_task

__all__ = [
    "DataArguments",
    "ModelArguments",
    "Task",
    "evaluate",
    "featurize",
    "glue_metrics",
    "load_fmsr",
    "load_task",
    "predict",
    "spread_batch",
    "train",
]
