"""Train and evaluate SS-MRC on MCTest, RACE, DREAM or your own files. It takes the flags of transformers' run_swag.py.

    accelerate launch examples/run_mctest_ssmrc.py examples/recipes/ssmrc_paper_mctest.json \
        --train_file mc500.train.tsv --validation_file mc500.dev.tsv

docs/ssmrc.md has more.
"""

from transformers import Trainer, TrainingArguments, set_seed

from framesem import training
from framesem.scripts import clear_errors, parse_arguments


def main() -> None:
    arguments = parse_arguments(training.ReaderArguments, training.QuestionArguments, TrainingArguments)
    model_args, data_args, training_args = arguments
    training.spread_batch(training_args, data_args.total_train_batch_size)
    set_seed(training_args.seed)

    questions = training.load_questions(data_args, model_args, training_args)
    repository = training.reserve_repository(training_args)
    with training_args.main_process_first(desc="encoding definitions"):
        model, processor = training.load_ssmrc(model_args, data_args)
    datasets = training.featurize_questions(questions, model, processor, arguments)

    trainer = Trainer(
        model=training.with_lora(model, model_args.lora_rank),
        args=training_args,
        train_dataset=datasets.get("train"),
        eval_dataset=datasets.get("validation"),
        processing_class=processor,
        data_collator=processor.collate,
        compute_metrics=training.choice_accuracy,
    )
    if training_args.do_train:
        training.train(trainer, model_args, data_args, calibrate=model_args.calibrate)
    if training_args.do_eval:
        training.evaluate_questions(trainer, datasets["validation"], questions["validation"])
    if training_args.do_predict:
        training.predict_questions(trainer, datasets["test"], questions["test"])
    training.finish(trainer, repository, model_args, data_args, questions)


if __name__ == "__main__":
    with clear_errors():
        main()
