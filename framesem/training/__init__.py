"""The steps of the example scripts, for those who copy and change them."""

from modeling_frames.hidden_packages import check_not_hidden

check_not_hidden("processors")

from framesem.training._common.adapters import with_lora
from framesem.training._common.devices import spread_batch
from framesem.training._common.finishing import finish
from framesem.training._common.publishing import reserve_repository, write_model_card
from framesem.training._common.runs import train
from framesem.training._matching.arguments import DataArguments, ModelArguments
from framesem.training._matching.features import featurize
from framesem.training._matching.metrics import glue_metrics
from framesem.training._matching.models import load_fmsr
from framesem.training._matching.runs import evaluate, predict
from framesem.training._matching.tasks import Task, load_task
from framesem.training._reading.arguments import QuestionArguments, ReaderArguments
from framesem.training._reading.features import featurize_questions
from framesem.training._reading.models import load_ssmrc
from framesem.training._reading.runs import choice_accuracy, evaluate_questions, predict_questions
from framesem.training._reading.tasks import load_questions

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
