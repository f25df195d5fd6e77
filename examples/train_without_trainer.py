"""FMSR in a plain Accelerate loop, on a JSON Lines file of "text", "text_pair" and a "label" of 0 or 1.

accelerate launch examples/train_without_trainer.py google-bert/bert-base-uncased pairs.jsonl runs/plain
"""

import argparse
import json
from pathlib import Path

import torch
from accelerate import Accelerator
from accelerate.utils import gather_object, set_seed
from torch.utils.data import DataLoader

from framesem import FMSRForSequenceClassification, FrameParser, FrameProcessor
from framesem.scripts import clear_errors
from framesem.training import write_model_card


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    for name in ("encoder", "pairs", "output_dir"):
        flags.add_argument(name)
    flags.add_argument("--parser", help="other than the bundled one")
    flags.add_argument("--epochs", type=int, default=3)
    flags.add_argument("--learning_rate", type=float, default=5e-5)
    flags.add_argument("--use_cpu", action="store_true", help="without it, processes on a CPU do not work together")
    arguments = flags.parse_args()
    if Path(arguments.output_dir, "config.json").exists():
        raise SystemExit(f"{arguments.output_dir} holds a finished model. Name another folder.")
    accelerator = Accelerator(cpu=arguments.use_cpu)
    set_seed(42)

    parser = FrameParser.from_pretrained(arguments.parser, device=accelerator.device)
    processor = FrameProcessor.from_backbone(arguments.encoder, parser=parser, max_length=128)
    model = FMSRForSequenceClassification.from_backbone(
        arguments.encoder, num_labels=2, takes_pairs=True, definition_encoder="bundled"
    )
    # Each process parses its share of the rows.
    pairs = [json.loads(line) for line in Path(arguments.pairs).read_bytes().splitlines() if line.strip()]
    with accelerator.split_between_processes(pairs) as share:
        processor.annotate(row[column] for row in share for column in ("text", "text_pair"))
        rows = gather_object([{**processor(row["text"], row["text_pair"]), "label": row["label"]} for row in share])

    batches = DataLoader(rows, batch_size=16, shuffle=True, collate_fn=processor.collate)
    optimizer = torch.optim.AdamW(model.parameters(), lr=arguments.learning_rate)
    model, optimizer, batches = accelerator.prepare(model.train(), optimizer, batches)
    for epoch in range(1, arguments.epochs + 1):
        for batch in batches:
            with accelerator.accumulate(model):
                loss = model(**batch).loss
                if not (mean_loss := accelerator.reduce(loss.detach(), "mean")).isfinite():
                    raise SystemExit(f"The loss is {mean_loss} in epoch {epoch}. Lower the learning rate.")
                accelerator.backward(loss)
                optimizer.step()
                optimizer.zero_grad()
        accelerator.print(f"Epoch {epoch} ended with a loss of {mean_loss:.3f}")

    if accelerator.is_main_process:
        accelerator.unwrap_model(model).save_pretrained(arguments.output_dir)
        processor.save_pretrained(arguments.output_dir)
        write_model_card(arguments.output_dir, arguments.encoder, **vars(arguments))


if __name__ == "__main__":
    with clear_errors():
        main()
