"""A reading task's questions as data sets of SS-MRC's inputs."""

from collections.abc import Callable
from functools import cache
from typing import Any

from datasets import Dataset, concatenate_datasets
from torch import Tensor
from transformers import TrainingArguments

from frame_parsing import Annotation
from framesem._tables.questions import QuestionRow
from framesem.training._common.annotations import annotator, parser_for
from framesem.training._common.frozen import WithOutputs, frozen_outputs
from framesem.training._reading.arguments import QuestionArguments, ReaderArguments
from framesem.training._reading.tasks import Questions
from modeling_frames.errors import InputError, located
from modeling_ssmrc import SSMRCForMultipleChoice
from modeling_ssmrc.context_ssmrc import encode_question, read_options
from processors import FrameProcessor

_ROWS_AT_ONCE = 1024
_FROZEN_BATCH = 4


def featurize_questions(
    questions: dict[str, Questions],
    model: SSMRCForMultipleChoice,
    processor: FrameProcessor,
    arguments: tuple[ReaderArguments, QuestionArguments, TrainingArguments],
) -> dict[str, Any]:
    """A data set for each split, with a row for each question, in order."""
    reader, data, training = arguments
    splits = {split: [row for _, row in named] for split, named in questions.items()}
    for split, row in ((split, row) for split, rows in splits.items() for row in rows):
        with located(row.where):
            processor.question_featurizer().room(row.question, row.choices)
            if row.label is None and split != "test":
                raise InputError(f"This {split} question has no label. MCTest's are in an .ans file beside the .tsv.")
    caching = {"cache_dir": reader.cache_dir, "overwrite": data.overwrite_cache}
    texts = (text for rows in splits.values() for row in rows for text in row.texts)
    annotate = annotator(texts, parser_for(training, processor.parser), files=data.annotations, **caching)  # type: ignore[arg-type]

    datasets = {}
    for split, rows in splits.items():
        chunks = (rows[start : start + _ROWS_AT_ONCE] for start in range(0, len(rows), _ROWS_AT_ONCE))
        dataset = concatenate_datasets([_features(chunk, cache(annotate), processor, data) for chunk in chunks])
        tokens = dataset.remove_columns(["passage_words", "choice_words"])
        if None not in (labels := [row.label for row in rows]):
            dataset = dataset.add_column("label", labels)
        if reader.freeze_encoder and model.config.use_context:
            module, run = _frozen_part(model, reader.freeze_decoder or not processor.encoder_decoder)
            options = {"processor": processor, "training": training, "cache": caching}
            dataset = WithOutputs(dataset, frozen_outputs(tokens, module, run, batch_size=_FROZEN_BATCH, **options))
        datasets[split] = dataset
    return datasets


def _features(
    rows: list[QuestionRow], annotate: Callable[[str], Annotation], processor: FrameProcessor, data: QuestionArguments
) -> Dataset:
    annotated = []
    for row in rows:
        with located(row.where):
            annotated.append((annotate(row.passage), annotate(row.question), list(map(annotate, row.choices))))
    passages, questions, choices = zip(*annotated, strict=True)
    padding = "max_length" if data.pad_to_max_length else False
    return Dataset.from_dict(dict(processor(passages, question=questions, choices=choices, padding=padding)))


def _frozen_part(model: SSMRCForMultipleChoice, is_whole: bool) -> tuple[Any, Callable[..., list[dict[str, Tensor]]]]:
    backbone = model.ssmrc.backbone

    def whole(batch: dict[str, Tensor]) -> list[dict[str, Tensor]]:
        exists = batch.pop("choice_mask").bool()
        outputs = dict(zip(("context", "log_likelihoods"), read_options(backbone, exists, **batch), strict=True))
        by_row = {name: rows.split(exists.sum(1).tolist()) for name, rows in outputs.items() if rows is not None}
        return [dict(zip(by_row, row, strict=True)) for row in zip(*by_row.values(), strict=True)]

    def encoder_alone(batch: dict[str, Tensor]) -> list[dict[str, Tensor]]:
        states = encode_question(backbone, batch["input_ids"], batch["attention_mask"])
        return [{"encoder_states": row[mask > 0]} for row, mask in zip(states, batch["attention_mask"], strict=True)]

    return (backbone, whole) if is_whole else (backbone.get_encoder(), encoder_alone)
