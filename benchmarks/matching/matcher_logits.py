"""A matcher's logits for labelled rows. Their annotations are cached, as in training."""

import numpy as np
import torch
from tqdm.auto import tqdm

from benchmarks.matching.frozen_matchers import encoded_rows
from benchmarks.matching.role_probe import probes
from framesem import FMSRForSequenceClassification, FrameProcessor
from framesem.tables.examples import Example

_BATCH = 64


def probe_rows(same: str, different: str) -> list[Example]:
    """Each has its kind in `where`."""
    return [Example(p.text, p.text_pair, same if p.means_the_same else different, {}, p.kind) for p in probes()]


@torch.inference_mode()
def logits_and_labels(
    model: FMSRForSequenceClassification, processor: FrameProcessor, rows: list[Example], bf16: bool
) -> tuple[np.ndarray, np.ndarray]:
    """[1 or 2, rows, classes]: the logits; and then, if there is a frame branch, those with it zeroed."""
    features = encoded_rows(model, processor, rows, bf16, frozen=False)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    labels = np.array([row.pop("label") for row in features])
    logits = torch.empty(2, len(features), model.config.num_labels)
    model.to(device)
    for places in tqdm(torch.tensor([len(row["input_ids"]) for row in features]).argsort().split(_BATCH)):
        batch = processor.collate([features[place] for place in places])
        with torch.autocast(device.type, torch.bfloat16, enabled=bf16):
            encoded = model.fmsr(**{name: tensor.to(device) for name, tensor in batch.items()})
        frames_zeroed = encoded.pooler_output.clone()
        frames_zeroed[:, encoded.context.shape[1] :] = 0
        logits[:, places] = model.classifier(torch.stack([encoded.pooler_output, frames_zeroed])).cpu()
    return logits[: 2 if model.fmsr.frame_branch else 1].numpy(), labels
