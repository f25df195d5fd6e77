"""Turning questions into data sets of SS-MRC's inputs."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from datasets import Dataset
from torch import Tensor
from transformers import BatchFeature, PreTrainedModel, TrainingArguments

from frame_parsing import Annotation
from framesem.tables.questions import QuestionRow
from framesem.training.common.annotations import annotator, parser_on
from framesem.training.common.disk_cache import DiskCache
from framesem.training.common.frozen import RunFrozen, WithOutputs, frozen_outputs
from framesem.training.common.splits import as_dataset
from framesem.training.reading.arguments import QuestionArguments, ReaderArguments
from framesem.training.reading.lower_layers import LowerLayers
from modeling_frames.backbones import new_weights
from modeling_frames.errors import InputError, located
from modeling_ssmrc import SSMRCForMultipleChoice
from modeling_ssmrc.context_ssmrc import run_backbone
from processors import FrameProcessor

_NOT_FOR_BACKBONE = ("passage_words", "choice_words", "event_matches", "label")
_BATCH = 4


def featurize_questions(
    questions: Mapping[str, Sequence[QuestionRow]],
    model: SSMRCForMultipleChoice,
    processor: FrameProcessor,
    arguments: tuple[ReaderArguments, QuestionArguments, TrainingArguments],
) -> dict[str, Dataset | WithOutputs]:
    """Parse and tokenize each split into a data set, in order. Rows carry the outputs of any frozen layers."""
    reader, data, training = arguments
    splits = {split: list(rows) for split, rows in questions.items()}
    for split, row in ((split, row) for split, rows in splits.items() for row in rows):
        with located(row.where):
            processor.question_featurizer().room(row.question, row.choices)
            if row.label is None and split != "test":
                raise InputError(f"This {split} question has no label. MCTest's are in an .ans file beside the .tsv.")
    disk = DiskCache.for_run(training, reader.cache_dir, data.overwrite_cache)
    parser, fitter = parser_on(processor.parser, training.device, bf16=training.bf16), processor.question_featurizer()
    rows = [row for rows in splits.values() for row in rows]
    wanted = (row for row in rows if model.config.reads_annotations or fitter.needs_evidence(*row.texts))
    texts = dict.fromkeys(text for row in wanted for text in row.texts)
    parsed = annotator(texts, parser, disk, data.annotations, processor.layers)

    def annotate(text: str) -> Annotation:
        return parsed(text) if text in texts else Annotation(text, layers=processor.layers)

    datasets = {split: question_dataset(rows, processor, annotate, data.padding) for split, rows in splits.items()}

    backbone = model.ssmrc.backbone
    how = {"device": training.device, "mixed_precision": training.mixed_precision, "batch_size": _BATCH}
    run: RunFrozen
    if reader.frozen_layers:
        lower = LowerLayers(backbone, reader.frozen_layers)
        module, run, how["weights"] = lower.encoder, lower.states, lower.weights()
    elif not reader.freeze_encoder or backbone is None or new_weights(backbone):
        return datasets
    elif reader.freeze_decoder or not processor.encoder_decoder:
        module, run = backbone, whole_backbone_of(backbone)
    else:
        module, run = backbone.get_encoder(), _states_of(backbone.get_encoder())
    with_outputs = {
        split: WithOutputs(dataset, frozen_outputs(tokens_of(dataset), module, run, processor.collate, disk, **how))
        for split, dataset in datasets.items()
    }
    if reader.frozen_layers:
        sample = processor.collate([tokens_of(next(iter(datasets.values())))[0]])
        lower.skip_in(model, {name: tensor.to(training.device) for name, tensor in sample.items()})
    return with_outputs


def question_dataset(
    rows: list[QuestionRow],
    processor: FrameProcessor,
    annotate: Callable[[str], Annotation],
    padding: bool | str = False,
) -> Dataset:
    """Featurize questions, with the annotations that `annotate` looks up."""

    def features(some: list[QuestionRow]) -> BatchFeature:
        # A passage has several questions.
        cached = cache(annotate)
        passages, asked, choices = zip(*(_annotated(row, cached) for row in some), strict=True)
        return processor(passages, question=asked, choices=choices, padding=padding, return_truncated=True)

    return as_dataset(rows, features, [row.label for row in rows])


def tokens_of(dataset: Dataset) -> Dataset:
    """Select the columns that the context module reads."""
    return dataset.select_columns([name for name in dataset.column_names if name not in _NOT_FOR_BACKBONE])


def _annotated(
    row: QuestionRow, annotate: Callable[[str], Annotation]
) -> tuple[Annotation, Annotation, list[Annotation]]:
    with located(row.where):
        return annotate(row.passage), annotate(row.question), list(map(annotate, row.choices))


def whole_backbone_of(backbone: PreTrainedModel) -> RunFrozen:
    def whole_backbone(batch: dict[str, Tensor]) -> list[dict[str, Tensor]]:
        exists = batch.pop("choice_mask").bool()
        outputs = dict(zip(("context", "log_likelihoods"), run_backbone(backbone, exists, batch)[:2], strict=True))
        by_row = {name: rows.split(exists.sum(1).tolist()) for name, rows in outputs.items() if rows is not None}
        return [dict(zip(by_row, row, strict=True)) for row in zip(*by_row.values(), strict=True)]

    return whole_backbone


def _states_of(encoder: PreTrainedModel) -> RunFrozen:
    def encoder_alone(batch: dict[str, Tensor]) -> list[dict[str, Tensor]]:
        states = encoder(input_ids=batch["input_ids"], attention_mask=batch["attention_mask"]).last_hidden_state
        return [{"encoder_states": row[mask > 0]} for row, mask in zip(states, batch["attention_mask"], strict=True)]

    return encoder_alone
