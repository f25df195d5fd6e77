"""A reader's log-probabilities for many questions. What two runs or two readers have in common is computed once."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import torch
from datasets import Dataset
from safetensors.numpy import load
from torch import Tensor

from frame_parsing import Annotation
from frame_parsing.records import SENTENCE_LAYERS
from framesem.models.loading import load_reader
from framesem.tables.questions import QuestionRow
from framesem.training.common.annotations import annotator
from framesem.training.common.disk_cache import DiskCache
from framesem.training.common.frozen import frozen_outputs
from framesem.training.reading.features import question_dataset, tokens_of, whole_backbone_of
from framesem.training.reading.lower_layers import LowerLayers
from modeling_frames.backbones import layers_of

# The bundled reader trains no others, so it shares the rest with the untrained one.
_UPPER_LAYERS = 3
_DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Reader:
    """One of our readers, or an encoder-decoder as it was published. `by_words` turns off the letters."""

    def __init__(self, name: str, *, by_words: bool = False) -> None:
        self.model, self.processor = load_reader(name)
        self.processor.lettered &= not by_words
        self.model.to(_DEVICE).eval()

    def annotator(self, rows: list[QuestionRow]) -> Callable[[str], Annotation]:
        texts = (text for row in rows for text in row.texts)
        return annotator(texts, self.processor.parser, DiskCache(), layers=SENTENCE_LAYERS)

    @torch.no_grad()
    def logits(self, rows: list[QuestionRow], change: Callable[[Annotation], Annotation] | None = None) -> np.ndarray:
        """[questions, options]. `change` alters the annotations, but not the words that the context module reads."""
        annotate = self.annotator(rows)
        dataset = question_dataset(rows, self.processor, annotate)
        outputs = self._context_outputs(tokens_of(dataset))
        if change:
            dataset = question_dataset(rows, self.processor, lambda text: change(annotate(text)))
        found = np.full((len(rows), max(len(row.choices) for row in rows)), -np.inf)
        for index, (features, own) in enumerate(zip(dataset, outputs, strict=True)):
            batch = {
                name: tensor.to(_DEVICE) for name, tensor in self.processor.collate([features | load(own)]).items()
            }
            found[index, : len(rows[index].choices)] = self.model(**batch).logits[0].cpu()
        return found

    @cached_property
    def _lower(self) -> LowerLayers:
        backbone = self.model.ssmrc.backbone
        lower = LowerLayers(backbone, len(layers_of(backbone.get_encoder())) - _UPPER_LAYERS)
        sample = self.processor("", question="", choices=["a", "b"], return_tensors="pt").to(_DEVICE)
        lower.skip_in(self.model, {name: t for name, t in sample.items() if name.endswith(("_ids", "_mask"))})
        return lower

    def _context_outputs(self, tokens: Dataset) -> list[bytes]:
        lower, backbone, collate, disk = self._lower, self.model.ssmrc.backbone, self.processor.collate, DiskCache()
        how: dict[str, Any] = {"device": _DEVICE, "mixed_precision": "no", "batch_size": 4}
        lower.take_states({})
        states = frozen_outputs(tokens, lower.encoder, lower.states, collate, disk, weights=lower.weights(), **how)
        states_of = {str(row["input_ids"]): own for row, own in zip(tokens, states, strict=True)}

        def with_states(rows: list[dict[str, Any]]) -> dict[str, Tensor]:
            return collate([row | load(states_of[str(row["input_ids"])]) for row in rows])

        def upper_layers(batch: dict[str, Tensor]) -> list[dict[str, Tensor]]:
            return whole_backbone_of(backbone)(lower.take_states(batch))

        return frozen_outputs(tokens, backbone, upper_layers, with_states, disk, **how)
