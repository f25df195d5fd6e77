"""The steps of the example scripts, for those who copy and change them."""

from modeling_frames.lazy_names import check_not_hidden

check_not_hidden("processors")

from framesem.training.common.adapters import with_lora
from framesem.training.common.devices import spread_batch
from framesem.training.common.publishing import finish, reserve_repository, write_model_card
from framesem.training.common.runs import train
from framesem.training.matching.arguments import DataArguments, ModelArguments
from framesem.training.matching.data import TrainingData, load_task
from framesem.training.matching.evaluation import evaluate, glue_metrics, predict
from framesem.training.matching.features import featurize
from framesem.training.matching.models import load_fmsr
from framesem.training.reading.arguments import QuestionArguments, ReaderArguments
from framesem.training.reading.data import load_questions
from framesem.training.reading.evaluation import choice_accuracy, evaluate_questions, predict_questions
from framesem.training.reading.features import featurize_questions
from framesem.training.reading.models import load_ssmrc

__all__ = [
    "DataArguments",
    "ModelArguments",
    "QuestionArguments",
    "ReaderArguments",
    "TrainingData",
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
