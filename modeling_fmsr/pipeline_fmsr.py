"""The "text-classification" pipeline."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import torch
from transformers import BatchFeature, TextClassificationPipeline

from modeling_fmsr.differences_fmsr import differences
from modeling_fmsr.explanation_fmsr import as_read, explain, without_each_frame
from modeling_frames.label_names import agreeing_class
from modeling_frames.pipelines import FramePipeline, Request, requests_in
from processors.comparison.cast import Cast
from processors.tokenizing import token_counts
from processors.unknown_tokens import is_unreadable

_ABLATIONS_AT_ONCE = 16
_SORTED_AT_ONCE = 1024
# Attention's memory grows with the square of the length, and a CPU gains nothing from more at once.
_TOKENS_AT_ONCE_ON_CPU = 4096
_ENCODER_INPUTS = ("input_ids", "attention_mask", "token_type_ids", "text_tokens")
# A logit that makes a probability of 0, and that JSON and half precision can hold.
_RULED_OUT = -1e4


class FMSRPipeline(FramePipeline, TextClassificationPipeline):
    """Takes a text, `{"text": a, "text_pair": b}`, or many of either, and answers as the stock pipeline does.

    A result has `"truncated": True` if a text was cut. It has `"unreadable": True` if the texts differ in a way that
    the encoder's vocabulary hides, as two emoji may, and then the label that means a match scores 0.

    `explain=True` adds an "explanation" to each label's result: what sets the texts apart, their aligned frames, and
    what each frame adds to that score.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        if (self.model.config.compare_events or self.model.config.both_orders) and not self.processor.events:
            self.processor.events = True

    def __call__(self, inputs: Any, *arguments: Any, **options: Any) -> Any:
        """A list is parsed many texts at a time, and scored by length, since both are faster so."""
        if not isinstance(inputs, list) or len(inputs) < 2 or arguments:
            return super().__call__(inputs, *arguments, **options)
        results, rest = [], iter(inputs)
        while group := list(islice(rest, _SORTED_AT_ONCE)):
            rows = [[text for text in self._texts(item) if text is not None] for item in group]
            annotations = self.processor.annotate(text for row in rows for text in row)
            counts = iter(token_counts([one.text for one in annotations], self.tokenizer, self.processor.max_length))
            lengths = [sum(islice(counts, len(row))) for row in rows]
            order = sorted(range(len(rows)), key=lengths.__getitem__)
            answers = dict(zip(order, super().__call__([group[index] for index in order], **options), strict=True))
            results += [answers[index] for index in range(len(rows))]
        return results

    def preprocess(self, inputs: Any, **options: Any) -> dict[str, Any]:
        return {"request": Request(self._texts(inputs), options)}

    @staticmethod
    def _texts(inputs: Any) -> tuple[Any, Any]:
        if isinstance(inputs, list) and len(inputs) == 1 and isinstance(inputs[0], list | tuple):
            inputs = inputs[0]
        if isinstance(inputs, list | tuple) and len(inputs) == 2:
            inputs = {"text": inputs[0], "text_pair": inputs[1]}
        if not isinstance(inputs, Mapping) or "frames" in inputs:
            inputs = {"text": inputs}
        if "text" not in inputs or inputs.keys() - {"text", "text_pair"}:
            raise ValueError(f'A pair is {{"text": ..., "text_pair": ...}}, but this has the keys {list(inputs)}.')
        return inputs["text"], inputs.get("text_pair")

    def _forward(self, model_inputs: dict[str, Any]) -> dict[str, Any]:
        requests = requests_in(model_inputs)
        texts, seconds = zip(*(request.inputs for request in requests), strict=True)
        pairs = [text for text in seconds if text is not None]
        if 0 < len(pairs) < len(requests):
            raise ValueError("A batch must hold only pairs, or only single texts.")
        options = dict(requests[0].options)
        wants_explanation = options.pop("explain", False)
        outputs = self._scored([texts, pairs] if pairs else [texts], options)
        if wants_explanation:
            outputs["request"] = [Request(self._ablated(request.inputs, options), {}) for request in requests]
        return outputs

    def postprocess(self, model_outputs: dict[str, Any], **options: Any) -> Any:
        results = super().postprocess(model_outputs, **options)
        for result in results if isinstance(results, list) else [results]:
            result.update({mark: True for mark in ("truncated", "unreadable") if model_outputs[mark].item()})
        if "request" in model_outputs:
            texts, logits, found = requests_in(model_outputs)[0].inputs
            every_label = options | {"top_k": None}
            ablated = [super(FMSRPipeline, self).postprocess({"logits": row[None]}, **every_label) for row in logits]
            for result in results if isinstance(results, list) else [results]:
                whole, *rest = (one["score"] for row in ablated for one in row if one["label"] == result["label"])
                weights = [round(whole - score, 6) for score in rest]
                # By label, so that they suit whichever one a threshold chooses.
                is_match = result["label"] == self.model.config.id2label.get(self._agreeing_class())
                result["explanation"] = explain(texts, weights, self.processor.parser.lexicon)
                result["explanation"]["differences"] = [] if is_match else found
        return results

    def _agreeing_class(self) -> int | None:
        return agreeing_class([self.model.config.id2label[index] for index in range(self.model.config.num_labels)])

    def _features(self, columns: Sequence[Sequence[Any]], options: dict[str, Any]) -> BatchFeature:
        return self.processor(*columns, return_tensors="pt", return_truncated=True, **options).to(self.device)

    def _scored(self, columns: Sequence[Any], options: dict[str, Any], **ready: torch.Tensor) -> dict[str, Any]:
        """The model also gets what is `ready`, in place of any feature of that name."""
        processor = self.processor
        annotated = list(map(processor.annotate, columns))
        features = {**self._features(annotated, options), **ready}
        truncated, (count, length) = features.pop("truncated").cpu(), features["input_ids"].shape
        size = max(1, _TOKENS_AT_ONCE_ON_CPU // length) if self.device.type == "cpu" else count
        parts = ({name: rows[at : at + size] for name, rows in features.items()} for at in range(0, count, size))
        logits, unreadable = torch.cat([self.model(**part).logits.cpu() for part in parts]), torch.zeros_like(truncated)
        for row, (first, second) in enumerate(zip(*annotated, strict=True) if len(columns) == 2 else ()):
            unreadable[row] = is_unreadable(first.text, second.text, processor.tokenizer, processor.max_length)
            # With no words on one side, a comparison of words finds nothing amiss.
            is_one_blank = bool(first.text.strip()) != bool(second.text.strip())
            unreadable[row] |= is_one_blank and self.model.config.compare_events
        if (match := self._agreeing_class()) is not None:
            logits[unreadable, match] = _RULED_OUT
        return {"logits": logits, "truncated": truncated, "unreadable": unreadable}

    def _ablated(self, inputs: Sequence[Any], options: dict[str, Any]) -> tuple[list[Any], torch.Tensor, list[Any]]:
        """The texts as the model reads them; and the logits for them, then for them without each frame in turn; and
        their differences.
        """
        annotations = self.processor.annotate(text for text in inputs if text is not None)
        lexicon, config = self.processor.parser.lexicon, self.model.config
        texts = [as_read(one, lexicon, config.max_structures) for one in annotations]
        encoded, rows, logits = self._encoded(annotations, options), [texts, *without_each_frame(texts)], []
        for start in range(0, len(rows), _ABLATIONS_AT_ONCE):
            columns = list(zip(*rows[start : start + _ABLATIONS_AT_ONCE], strict=True))
            ready = {name: row.expand(len(columns[0]), *row.shape[1:]) for name, row in encoded.items()}
            if config.compare_events:
                # That comparison also reads the frames that are past `max_structures`.
                whole = list(map(_with_unread_frames, columns, texts, annotations))
                ready["compared_words"] = self._features(whole, options)["compared_words"]
            logits.append(self._scored(columns, options, **ready)["logits"])
        (compared,) = self.processor.pair_featurizer().cache.with_events([annotations])
        found = differences(*(Cast(one, lexicon) for one in compared)) if len(compared) == 2 else []
        return texts, torch.cat(logits), found

    def _encoded(self, texts: Sequence[Any], options: dict[str, Any]) -> dict[str, torch.Tensor]:
        """What the encoder gives for one row. It reads no frames, so that serves every ablation."""
        if not self.model.config.use_context:
            return {}
        features = self._features([[text] for text in texts], options)
        context, states, *_ = self.model.fmsr.encode(*map(features.get, _ENCODER_INPUTS))
        return {"context": context} | ({} if states is None else {"token_states": states})


def _with_unread_frames(ablations: Sequence[Any], read: Any, whole: Any) -> list[Any]:
    unread = tuple(frame for frame in whole.frames if frame not in read.frames)
    return [replace(one, frames=one.frames + unread) for one in ablations]
