"""The steps of the example scripts, for those who copy and change them."""

from modeling_frames.lazy_names import check_not_hidden

check_not_hidden("processors")

from framesem.training.common.adapters import with_lora
from framesem.training.common.devices import spread_batch
from framesem.training.common.finishing import finish
from framesem.training.common.publishing import reserve_repository, write_model_card
from framesem.training.common.runs import train
from framesem.training.matching.arguments import DataArguments, ModelArguments
from framesem.training.matching.features import featurize
from framesem.training.matching.metrics import glue_metrics
from framesem.training.matching.models import load_fmsr
from framesem.training.matching.runs import evaluate, predict
from framesem.training.matching.tasks import Task, load_task
from framesem.training.reading.arguments import QuestionArguments, ReaderArguments
from framesem.training.reading.features import featurize_questions
from framesem.training.reading.models import load_ssmrc
from framesem.training.reading.runs import choice_accuracy, evaluate_questions, predict_questions
from framesem.training.reading.tasks import load_questions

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
    "write_model_card",
]
