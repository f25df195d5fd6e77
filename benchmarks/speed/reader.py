"""The time and memory of one question on a passage of 300 words, from raw text, beside stock Flan-T5.

python -m benchmarks.speed.reader mc500.train.tsv
"""

import argparse
from statistics import mean

import torch
from transformers import AutoModelForSeq2SeqLM
from transformers.modeling_outputs import BaseModelOutput

from benchmarks.measuring import in_turns, print_table, run_command
from framesem import load_pipeline
from framesem.tables.question_files import read_questions
from framesem.tables.questions import QuestionRow
from processors.prompts import ask_for_letter, ask_for_words

WORDS, QUESTIONS = 300, 16


@torch.inference_mode()
def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("file", help="questions with four options")
    flags.add_argument("--model", default="ssmrc-mctest")
    arguments = flags.parse_args()
    # One question for each story, so that no passage has been parsed already.
    rows = {row.passage: row for row in read_questions(arguments.file)}.values()
    warm_up, *timed = sorted(rows, key=lambda row: abs(len(row.passage.split()) - WORDS))[: QUESTIONS + 1]
    pipeline = load_pipeline(arguments.model, device="cpu")
    tokenizer, backbone = pipeline.processor.tokenizer, pipeline.model.ssmrc.backbone
    stock = AutoModelForSeq2SeqLM.from_pretrained(backbone.config.name_or_path, dtype=torch.float32)

    def stock_by_words(row: QuestionRow) -> None:
        prompt, options = ask_for_words(row.passage, row.question, row.choices)
        states = stock.encoder(**tokenizer(prompt, return_tensors="pt")).last_hidden_state
        labels = tokenizer(options, padding=True, return_tensors="pt").input_ids
        stock(encoder_outputs=BaseModelOutput(states.expand(len(labels), -1, -1)), labels=labels, use_cache=False)

    def stock_by_letter(row: QuestionRow) -> None:
        prompt, _ = ask_for_letter(row.passage, row.question, row.choices)
        stock.generate(**tokenizer(prompt, return_tensors="pt"), max_new_tokens=1)

    def end_to_end(row: QuestionRow) -> None:
        pipeline({"passage": row.passage, "question": row.question, "choices": row.choices})

    ways = {"Flan-T5, by words": stock_by_words, "Flan-T5, by letter": stock_by_letter, "SS-MRC": end_to_end}
    means = {name: seconds / len(timed) for name, seconds in in_turns(ways, timed, warm_up).items()}
    title = f"{mean(len(row.passage.split()) for row in timed):.0f} words"
    print_table([title, "CPU seconds", "SS-MRC's ratio"], [(n, t, means["SS-MRC"] / t) for n, t in means.items()], 2)
    asked = ["--passage", warm_up.passage, "--question", warm_up.question, *(f"--choice={c}" for c in warm_up.choices)]
    print_table(["The command: CPU seconds", "Peak MB"], [run_command("answer", "--model", arguments.model, *asked)])


if __name__ == "__main__":
    main()
