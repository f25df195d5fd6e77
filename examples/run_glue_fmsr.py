"""Train and evaluate FMSR on GLUE, SNLI or your own files. It takes the flags of transformers' run_glue.py.

    accelerate launch examples/run_glue_fmsr.py --model_name_or_path google-bert/bert-base-uncased \
        --task_name mrpc --do_train --do_eval --output_dir runs/mrpc

    accelerate launch examples/run_glue_fmsr.py examples/recipes/fmsr_paper_qqp.json

docs/training.md has more.
"""

from transformers import Trainer, TrainingArguments, set_seed

from framesem import training
from framesem.scripts import clear_errors, parse_arguments


def main() -> None:
    arguments = parse_arguments(training.ModelArguments, training.DataArguments, TrainingArguments)
    model_args, data_args, training_args = arguments
    training.spread_batch(training_args, data_args.total_train_batch_size)
    set_seed(training_args.seed)

    task = training.load_task(data_args, model_args, training_args)
    repository = training.reserve_repository(training_args)
    with training_args.main_process_first(desc="encoding definitions"):
        model, processor = training.load_fmsr(task, model_args, data_args)
    datasets = training.featurize(task, model, processor, arguments)

    trainer = Trainer(
        model=training.with_lora(model, model_args.lora_rank),
        args=training_args,
        train_dataset=datasets.get("train"),
        eval_dataset=datasets.get("validation"),
        processing_class=processor,
        data_collator=processor.collate,
        compute_metrics=training.glue_metrics(task.name, model.config.id2label),
    )
    if training_args.do_train:
        training.train(trainer, model_args, data_args, tune_threshold=model_args.tune_threshold)
    if training_args.do_eval:
        training.evaluate(trainer, datasets)
    if training_args.do_predict:
        training.predict(trainer, datasets, task.name, task.splits)
    training.finish(trainer, repository, model_args, data_args, task.splits)


if __name__ == "__main__":
    with clear_errors():
        main()
