"""Train the head for entities on a parser's frozen word states. It takes about eight minutes on one core.

python -m maintenance.entities.train --gum gum/coref-train.jsonl --gap gap/development.tsv \\
    --parser runs/distilled-parser --output runs/parser
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from tqdm import tqdm

from benchmarks.parsing.coreference_data import read_documents, read_gap
from frame_parsing.decoding.parser_text import ParsedText
from frame_parsing.decoding.window_encoder import WindowEncoder
from frame_parsing.entities.entity_mentions import TextMentions
from frame_parsing.network.parser_entities import EntityHead
from frame_parsing.network.parser_syntax import IMPOSSIBLE
from framesem import FrameParser
from maintenance.entities.labels import Batch, Example, label_document, label_gap, make_batch
from maintenance.entities.synthetic import synthetic_documents

SIZE, DROPOUT, LEARNING_RATE, WEIGHT_DECAY, EPOCHS = 128, 0.65, 2e-3, 0.1, 20
COPIES, BATCH_MENTIONS, GENDER_WEIGHT = 4, 600, 0.5


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("gum", "gap", "output"):
        flags.add_argument(f"--{name}", type=Path, required=True)
    flags.add_argument("--parser", help="default: the bundled one")
    flags.add_argument("--seed", type=int, default=0)
    arguments = flags.parse_args()

    parser = FrameParser.from_pretrained(arguments.parser)
    documents, gap = [*read_documents(arguments.gum), *synthetic_documents(COPIES)], read_gap(arguments.gap)
    parsed = encode(parser, [one.text for one in documents] + [one.text for one in gap])
    examples = [label_document(one, *next(parsed)) for one in documents]
    examples += [label_gap(one, *next(parsed)) for one in gap]
    parser.network.entity_head = train(parser, examples, arguments.seed)
    parser.save_pretrained(arguments.output)


def encode(parser: FrameParser, texts: Sequence[str]) -> Iterator[tuple[TextMentions, Tensor]]:
    """Yield each text's mentions and word states."""
    parsed = [ParsedText(text, parser.inputs, targets=None, sentence_per_line=False) for text in texts]
    windows = tqdm([window for text in parsed for window in text.windows], "Parsing", disable=None)
    with torch.no_grad():
        for encoded in WindowEncoder(parser.network, parser.inputs).encode(windows):
            encoded.keep_states()
    return ((TextMentions(text.annotation(("syntax",))), text.states()) for text in parsed)


def train(parser: FrameParser, examples: list[Example], seed: int) -> EntityHead:
    """Return the moving average of the head's weights."""
    torch.manual_seed(seed)
    rng, network = random.Random(seed), parser.network
    batches = [make_batch(group, parser.inputs) for group in _groups(rng.sample(examples, len(examples)))]
    network.config.entity_size = SIZE
    embeddings = network.encoder.get_input_embeddings().requires_grad_(False)
    head = EntityHead(network.config, embeddings.embedding_dim).to(network.device)
    head.dropout.p = DROPOUT
    torch.nn.init.zeros_(head.traits.weight)
    average = AveragedModel(head, multi_avg_fn=get_ema_multi_avg_fn(1 - 1 / len(batches)))
    optimizer = torch.optim.AdamW(head.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    steps = [batch for _ in range(EPOCHS) for batch in rng.sample(batches, len(batches))]
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.1, len(steps))
    for batch in tqdm(steps, "Training", disable=None):
        _loss(head, batch.to(network.device), embeddings).backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        average.update_parameters(head)
    return average.module.eval()  # type: ignore[return-value]


def _loss(head: EntityHead, batch: Batch, embeddings: torch.nn.Module) -> Tensor:
    vectors = head.read(batch.mentions, embeddings)
    logits = head(vectors, batch.pairs).masked_fill(batch.is_unknown, IMPOSSIBLE)
    has_gender = batch.genders.any(1)
    genders = _marginal_loss(vectors.genders[has_gender], batch.genders[has_gender])
    return (_marginal_loss(logits, batch.is_right) @ batch.weights + GENDER_WEIGHT * genders.sum()) / BATCH_MENTIONS


def _marginal_loss(logits: Tensor, is_right: Tensor) -> Tensor:
    """Return the negative log-probability of choosing any of the right answers, for each row."""
    return logits.logsumexp(1) - logits.masked_fill(~is_right, IMPOSSIBLE).logsumexp(1)


def _groups(examples: Sequence[Example]) -> Iterator[list[Example]]:
    group: list[Example] = []
    for example in examples:
        group.append(example)
        if sum(len(one.entities) for one in group) >= BATCH_MENTIONS:
            yield group
            group = []
    if group:
        yield group


if __name__ == "__main__":
    main()
