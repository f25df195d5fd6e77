"""Turning rows into data sets of FMSR's inputs."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import partial
from typing import Any

from datasets import Dataset
from torch import Tensor
from transformers import BatchFeature, TrainingArguments

from frame_parsing import Annotation
from frame_parsing.text.limits import check_text
from framesem.models.onnx_encoder import make_fast
from framesem.runtime import Runtime
from framesem.tables.examples import Example
from framesem.tables.labels import LabelSet
from framesem.training.common.annotations import annotator, parser_on
from framesem.training.common.disk_cache import DiskCache
from framesem.training.common.frozen import RunFrozen, WithOutputs, frozen_outputs
from framesem.training.common.splits import as_dataset
from framesem.training.matching.arguments import DataArguments, ModelArguments
from framesem.training.matching.data import TrainingData, without_unlabelled
from framesem.training.matching.synthetic_rows import synthetic_rows
from modeling_fmsr import FMSRForSequenceClassification
from modeling_frames.backbones import new_weights
from modeling_frames.errors import InputError, located
from modeling_frames.label_names import label_order, labels_in
from processors import FrameProcessor

_ENCODER_INPUTS = ("input_ids", "token_type_ids", "attention_mask")
_BATCH = 64


def featurize(
    task: TrainingData,
    model: FMSRForSequenceClassification,
    processor: FrameProcessor,
    arguments: tuple[ModelArguments, DataArguments, TrainingArguments],
) -> Mapping[str, Dataset | WithOutputs]:
    """Parse and tokenize each split into a data set. With --freeze_encoder, its rows carry the encoder's outputs."""
    model_arguments, data, training = arguments
    if training.label_smoothing_factor and model.config.num_labels == 1:
        raise InputError("--label_smoothing_factor is for classes, and this task's labels are scores.")
    runtime = Runtime(training.device, fast=model_arguments.fast_encoder and training.device.type == "cpu")
    cache = DiskCache.for_run(training, model_arguments.cache_dir, data.overwrite_cache)
    parser = parser_on(processor.parser, training.device, bf16=training.bf16)
    labels = task.labels or LabelSet(labels_in(model.config.id2label))
    splits = without_unlabelled(task.splits, labels)
    if data.synthetic_pairs and "train" in splits:
        if data.annotations:
            raise InputError("--synthetic_pairs writes new texts, which the files of --annotations cannot hold.")
        splits["train"] = splits["train"] + synthetic_rows(
            splits["train"], labels, data, lambda texts: map(annotator(texts, parser, cache), texts)
        )
    targets = {split: _targets(rows, labels, model) for split, rows in splits.items()}
    texts = [text for rows in splits.values() for row in rows for text in _checked_texts(row)]
    annotate: Callable[[str], Annotation] = partial(Annotation, layers=())
    if layers := model.config.parsed_layers:
        annotate = annotator(texts, parser, cache, data.annotations, layers)

    def features(rows: list[Example]) -> BatchFeature:
        columns = zip(*(_annotated(row, annotate) for row in rows), strict=True)
        return processor(*columns, padding=data.padding, return_truncated=True, layers=layers)

    datasets = {split: as_dataset(rows, features, targets[split]) for split, rows in splits.items()}
    config = model.config
    is_frozen = model_arguments.freeze_encoder and config.use_context and not new_weights(model.fmsr.encoder)
    if not is_frozen or (config.grounded and not config.compares_words):
        return datasets
    names = [*_ENCODER_INPUTS, *(["text_tokens"] if config.both_orders else [])]
    how = {"device": training.device, "mixed_precision": training.mixed_precision, "batch_size": _BATCH}
    for split, dataset in datasets.items():
        tokens = dataset.select_columns([name for name in dataset.column_names if name in names])
        # The other splits score the model as it is saved.
        reader = _fast_copy(model) if runtime.fast and split == "train" else model
        outputs = frozen_outputs(tokens, reader.fmsr.encoder, _frozen_part(reader), processor.collate, cache, **how)
        datasets[split] = WithOutputs(dataset, outputs)
    return datasets


def _fast_copy(model: FMSRForSequenceClassification) -> FMSRForSequenceClassification:
    make_fast(copy := deepcopy(model), "fmsr.encoder")
    return copy


def _frozen_part(model: FMSRForSequenceClassification) -> RunFrozen:
    encode: Callable[..., Any] = model.fmsr.encode

    def contexts(batch: dict[str, Tensor]) -> list[dict[str, Tensor]]:
        return [{"context": context} for context in encode(**batch).context]

    def contexts_and_states(batch: dict[str, Tensor]) -> list[dict[str, Tensor]]:
        encoded, lengths = encode(**batch), batch["attention_mask"].sum(1)
        found = zip(encoded.context, encoded.token_states, lengths, strict=True)
        return [{"context": context, "token_states": states[:length]} for context, states, length in found]

    return contexts_and_states if model.config.reads_states else contexts


def _targets(rows: list[Example], labels: LabelSet, model: FMSRForSequenceClassification) -> list[float | None]:
    """Return each row's score, or its class in the model's order, which may not be the data's."""
    order = label_order(labels_in(model.config.id2label), labels.names) or []
    return [label if label is None or labels.is_regression else order[int(label)] for label in map(labels.encode, rows)]


def _checked_texts(row: Example) -> list[str]:
    for text in row.texts:
        check_text(text, row.where)
    return row.texts


def _annotated(row: Example, annotate: Callable[[str], Annotation]) -> list[Annotation]:
    with located(row.where):
        return [annotate(text) for text in row.texts]
