"""The steps of the example scripts, for those who copy and change them."""

from framesem._adapters import with_lora
from framesem._hub.runs import reserve_repository
from framesem.training._arguments import DataArguments, ModelArguments
from framesem.training._features import featurize
from framesem.training._finishing import finish
from framesem.training._matching_models import load_fmsr
from framesem.training._metrics import glue_metrics
from framesem.training._reading_arguments import QuestionArguments, ReaderArguments
from framesem.training._reading_features import featurize_questions
from framesem.training._reading_models import load_ssmrc
from framesem.training._reading_runs import choice_accuracy, evaluate_questions, predict_questions
from framesem.training._reading_tasks import load_questions
from framesem.training._runs import evaluate, predict, spread_batch, train
from framesem.training._tasks import Task, load_task

__all__ = [
    "DataArguments",
    "ModelArguments",
    "QuestionArguments",
    "ReaderArguments",
    "Task",
    "choice_accuracy",
    "evaluate",
    "evaluate_questions",
    "featurize",
    "featurize_questions",
    "finish",
    "glue_metrics",
    "load_fmsr",
    "load_questions",
    "load_ssmrc",
    "load_task",
    "predict",
    "predict_questions",
    "reserve_repository",
    "spread_batch",
    "train",
    "with_lora",
]
