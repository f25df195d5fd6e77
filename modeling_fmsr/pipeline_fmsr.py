"""FMSR's "text-classification" pipeline."""

import re
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import torch
from torch import Tensor
from transformers import BatchFeature, TextClassificationPipeline

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.text.quantities import conflicts, respell
from frame_parsing.text.spacing import plain_spacing
from modeling_fmsr.differences_fmsr import differences
from modeling_fmsr.explanation_fmsr import frame_rows, with_frames_read, with_pronouns_resolved, without_each_frame
from modeling_frames.errors import InputError
from modeling_frames.label_names import agreeing_class, class_indices, labels_in
from modeling_frames.pipelines import FramePipeline, Request, requests_in
from processors.tokenizing import encodable, token_counts
from processors.unknown_tokens import is_unreadable

_KEYS = ("text", "text_pair")
_ABLATIONS_AT_ONCE = 16
_SORTED_AT_ONCE = 1024
# For a model that reads no structures.
_FRAMES_SHOWN = 3
# Attention's memory grows with the square of the length, and a CPU gains nothing from more at once.
_TOKENS_AT_ONCE_ON_CPU = 4096
_ENCODER_INPUTS = ("input_ids", "attention_mask", "token_type_ids", "text_tokens")
# A logit that makes a probability of 0, and that JSON and half precision can hold.
_RULED_OUT = -1e4
# "Yes" or "1" may answer any question, even whether two texts conflict.
_NAMES_A_MATCH = re.compile("(is.)?(entail|duplicate|paraphrase|equivalent|same|match).*", re.IGNORECASE)

# The annotations of a row's one or two texts.
_Parses = Sequence[Annotation]


class FMSRPipeline(FramePipeline, TextClassificationPipeline):
    """Classifies `{"text": a, "text_pair": b}`, a single text, or a list of either, as the stock pipeline does.

    Quantities count by their value. Two strings that spell one differently, such as 2500 and 2,500, are read with the
    same spelling. Texts whose quantities conflict, such as 5 and -5 degrees, never get the label that means a match.

    If a text was cut, the result has `"truncated": True`, and `"truncated_texts"` lists "text", "text_pair" or both.
    It has `"unreadable": True` if the texts differ in a way that the encoder's vocabulary hides, as two emoji may, and
    then the label that means a match scores 0.

    `explain=True` adds an "explanation" to each label's result: what sets the texts apart, their aligned frames, and
    what each frame adds to that score. Without it, only the layers that the score depends on are parsed.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        if (self.model.config.compares_words or self.model.config.both_orders) and not self.processor.events:
            self.processor.events = True

    def __call__(self, inputs: Any, *arguments: Any, **options: Any) -> Any:
        """Classify one input or many. A list is parsed in large groups and scored in order of length, for speed."""
        if not isinstance(inputs, list) or len(inputs) < 2 or arguments:
            return super().__call__(inputs, *arguments, **options)
        results, rest = [], iter(inputs)
        explain = options.get("explain", self._preprocess_params.get("explain", False))
        while group := list(islice(rest, _SORTED_AT_ONCE)):
            rows = self._annotate([self._texts(item) for item in group], explain)
            texts = [one.text for row in rows for one in row]
            counts = iter(token_counts(texts, self.tokenizer, self.processor.max_length))
            lengths = [sum(islice(counts, len(row))) for row in rows]
            order = sorted(range(len(rows)), key=lengths.__getitem__)
            answers = dict(zip(order, super().__call__([group[index] for index in order], **options), strict=True))
            results += [answers[index] for index in range(len(rows))]
        return results

    def preprocess(self, inputs: Any, **options: Any) -> dict[str, Any]:
        return {"request": Request(self._texts(inputs), options)}

    def _forward(self, model_inputs: dict[str, Any]) -> dict[str, Any]:
        requests = requests_in(model_inputs)
        if len({len(request.inputs) for request in requests}) > 1:
            raise InputError("A batch must hold only pairs, or only single texts.")
        options = dict(requests[0].options)
        wants_explanation = options.pop("explain", False)
        rows = self._annotate([request.inputs for request in requests], wants_explanation)
        outputs: dict[str, Any] = self._score(rows, options)
        if wants_explanation:
            ablations = (self._ablate(row, options) for row in rows)
            outputs["request"] = [Request((r.inputs, *one), {}) for r, one in zip(requests, ablations, strict=True)]
        return outputs

    def postprocess(self, model_outputs: dict[str, Any], **options: Any) -> Any:
        answer = super().postprocess(model_outputs, **options)
        results = answer if isinstance(answer, list) else [answer]
        cut = [key for key, is_cut in zip(_KEYS, model_outputs["truncated"][0], strict=False) if is_cut]
        for result in results:
            result |= {"truncated": True, "truncated_texts": cut.copy()} if cut else {}
            result |= {"unreadable": True} if model_outputs["unreadable"].item() else {}
        if "request" in model_outputs:
            given, read, logits = requests_in(model_outputs)[0].inputs
            self._add_explanations(results, given, read, logits, options)
        return answer

    @property
    def _labels(self) -> list[str]:
        return labels_in(self.model.config.id2label)

    def _texts(self, inputs: Any) -> list[Any]:
        """Return the one or two texts of an input. Refuse a number of them that the model was not trained on."""
        if isinstance(inputs, list) and len(inputs) == 1 and isinstance(inputs[0], list | tuple):
            inputs = inputs[0]
        if isinstance(inputs, list | tuple) and len(inputs) == 2:
            inputs = dict(zip(_KEYS, inputs, strict=True))
        if not isinstance(inputs, Mapping) or "frames" in inputs:
            inputs = {"text": inputs}
        if "text" not in inputs or inputs.keys() - set(_KEYS):
            raise InputError(f'A pair is {{"text": ..., "text_pair": ...}}, but this has the keys {list(inputs)}.')
        is_pair, takes_pairs = inputs.get("text_pair") is not None, self.model.config.takes_pairs
        if takes_pairs and not is_pair:
            cause = f"This model compares two texts, and there is only one: {reprlib.repr(inputs['text'])}."
            raise InputError(f'{cause} A pair is {{"text": ..., "text_pair": ...}}.')
        if takes_pairs is False and is_pair:
            raise InputError("This model reads one text, and there are two.")
        return [inputs[key] for key in _KEYS[: 1 + is_pair]]

    def _annotate(self, rows: Sequence[Sequence[Any]], explain: bool) -> list[_Parses]:
        """Return each row respelled and parsed: in full for an explanation, and else as far as the model reads it."""
        texts = [text for row in rows for text in self._respell(row)]
        annotations = iter(self.processor.annotate(texts, None if explain else self.model.config.parsed_layers))
        return [list(islice(annotations, len(row))) for row in rows]

    def _respell(self, row: Sequence[Any]) -> Sequence[Any]:
        """Spell the equal quantities of two strings alike. An annotation stays, since its offsets are the caller's."""
        if len(row) < 2 or not all(isinstance(text, str) for text in row):
            return row
        plain = list(map(encodable, row))
        # The text that the encoder reads second is rewritten, so a symmetric model still ignores the order.
        second = 0 if self.processor.symmetric and (len(plain[0]), plain[0]) > (len(plain[1]), plain[1]) else 1
        given = plain_spacing(row[second], keep_layout=True)
        respelled = respell(given, like=plain[1 - second]).text
        return [respelled if side == second and respelled != given else text for side, text in enumerate(row)]

    def _features(self, rows: Sequence[_Parses], options: dict[str, Any]) -> BatchFeature:
        options = dict(options)
        featurizer = self.processor.pair_featurizer(options.pop("max_length", None), self.model.config.parsed_layers)
        return self.processor.pad(featurizer.features(rows, **options)).to(self.device)

    def _score(self, rows: Sequence[_Parses], options: dict[str, Any], **ready: Tensor) -> dict[str, Tensor]:
        """Return the logits and marks of some rows. A `ready` tensor takes the place of the feature of its name."""
        features = {**self._features(rows, options), **ready}
        truncated, (count, length) = features.pop("truncated").cpu(), features["input_ids"].shape
        size = max(1, _TOKENS_AT_ONCE_ON_CPU // length) if self.device.type == "cpu" else count
        parts = ({name: rows[at : at + size] for name, rows in features.items()} for at in range(0, count, size))
        logits = torch.cat([self.model(**part).logits.cpu() for part in parts])
        unreadable = torch.tensor([len(row) == 2 and self._is_unreadable(*row) for row in rows])
        if (match := agreeing_class(self._labels)) is not None:
            logits[unreadable, match] = _RULED_OUT
            if len(rows[0]) == 2 and _NAMES_A_MATCH.fullmatch(self._labels[match]):
                self._rule_out_conflicts(rows, logits, match)
        return {"logits": logits, "truncated": truncated, "unreadable": unreadable}

    def _rule_out_conflicts(self, rows: Sequence[_Parses], logits: Tensor, match: int) -> None:
        """Where quantities conflict, move the probability of a match to contradiction, or to the other labels."""
        classes = class_indices(self._labels)
        # Whether tickets on two orders are duplicates is for a model's training to say. Entailment is not.
        any_value = "entailment" in classes
        differ = [bool(conflicts(*(encodable(one.text) for one in row), any_value=any_value)) for row in rows]
        if (denial := classes.get("contradiction")) is not None:
            logits[differ, denial] = logits[differ, denial].logaddexp(logits[differ, match])
        logits[differ, match] = _RULED_OUT

    def _is_unreadable(self, first: Annotation, second: Annotation) -> bool:
        # With no words on one side, a comparison of words finds nothing amiss.
        if self.model.config.compares_words and bool(first.text.strip()) != bool(second.text.strip()):
            return True
        return is_unreadable(first.text, second.text, self.processor.tokenizer, self.processor.max_length)

    def _ablate(self, row: _Parses, options: dict[str, Any]) -> tuple[_Parses, Tensor]:
        """Return the row with only the frames that the model reads, and its logits: whole, then without each frame."""
        config = self.model.config
        count = _FRAMES_SHOWN if config.max_structures == 0 else config.max_structures
        read = [with_frames_read(one, self.processor.parser.lexicon, count) for one in row]
        if "frames" not in config.parsed_layers:
            return read, self._score([row], options)["logits"].expand(1 + sum(len(one.frames) for one in read), -1)
        encoded, ablations, logits = self._encode(row, options), [read, *without_each_frame(read)], []
        for start in range(0, len(ablations), _ABLATIONS_AT_ONCE):
            rows = ablations[start : start + _ABLATIONS_AT_ONCE]
            ready = {name: tensor.expand(len(rows), *tensor.shape[1:]) for name, tensor in encoded.items()}
            if config.compare_events:
                # That comparison also reads the frames that are past `max_structures`.
                whole = [list(map(_with_unread_frames, ablation, read, row)) for ablation in rows]
                ready["compared_words"] = self._features(whole, options)["compared_words"]
            logits.append(self._score(rows, options, **ready)["logits"])
        return read, torch.cat(logits)

    def _encode(self, row: _Parses, options: dict[str, Any]) -> dict[str, Tensor]:
        """Run the encoder on one row. It reads no frames, so its output serves every ablation."""
        if not self.model.config.use_context:
            return {}
        context, states, *_ = self.model.fmsr.encode(*map(self._features([row], options).get, _ENCODER_INPUTS))
        return {"context": context} | ({} if states is None else {"token_states": states})

    def _add_explanations(
        self,
        results: list[dict[str, Any]],
        given: Sequence[Any],
        read: _Parses,
        logits: Tensor,
        options: dict[str, Any],
    ) -> None:
        rank = super().postprocess
        ranked = [rank({"logits": row[None]}, **options | {"top_k": None}) for row in logits]
        lexicon, match = self.processor.parser.lexicon, agreeing_class(self._labels)
        # Offsets are into the texts as they were given, and not as they were respelled.
        texts = self.processor.annotate(given)
        if "events" in self.processor.parser.layers:
            (texts,) = self.processor.pair_featurizer().compared([texts])
        texts, read = (with_pronouns_resolved(row, self.processor.parser) for row in (texts, read))
        found = differences(texts[0], texts[1], lexicon) if len(texts) == 2 else []
        for result in results:
            whole, *rest = (one["score"] for row in ranked for one in row if one["label"] == result["label"])
            result["explanation"] = {
                "texts": [one.text for one in texts],
                "frames": frame_rows(read, [round(whole - score, 6) for score in rest], lexicon),
                # By label, so that they suit whichever one a threshold chooses.
                "differences": [] if result["label"] == self.model.config.id2label.get(match) else found,
            }


def _with_unread_frames(ablation: Annotation, read: Annotation, whole: Annotation) -> Annotation:
    unread = tuple(frame for frame in whole.frames if frame not in read.frames)
    return replace(ablation, frames=ablation.frames + unread)
