"""Someone who has transformers and torch, and nothing of ours. `run` has them run a function of this file."""

import json
import os
import subprocess
import sys
from importlib.abc import MetaPathFinder

OURS = {"frame_parsing", "framesem", "modeling_fmsr", "modeling_frames", "modeling_ssmrc", "processors"}
ABSENT = {*OURS, "nltk", "evaluate"}
TRUST = {"trust_remote_code": True}


def run(function, calls, folder, **environment):
    """The results of `function` for each list of arguments, from a new process whose caches are in `folder`."""
    own = {"HF_HOME": folder / "hf", "HF_MODULES_CACHE": folder / "modules", "CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(
        [sys.executable, __file__, function.__name__],
        input=json.dumps(calls, default=str),
        cwd=folder,
        env=os.environ | {name: str(value) for name, value in (own | environment).items()},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def outputs(model, processor, rows):
    """The logits for these rows, or a parser's annotations."""
    if processor is None:
        return [annotation.to_dict() for annotation in model.parse(rows)]
    return model(**featurize(processor, rows, return_tensors="pt")).logits.tolist()


def featurize(processor, rows, **options):
    return processor(**{key.replace("passage", "text"): [row[key] for row in rows] for key in rows[0]}, **options)


def load(source, task, **options):
    import transformers

    head = {"multiple-choice": "ForMultipleChoice", "text-classification": "ForSequenceClassification"}.get(task, "")
    model = getattr(transformers, f"AutoModel{head}").from_pretrained(source, **TRUST, **options)
    return model, transformers.AutoProcessor.from_pretrained(source, **TRUST, **options) if head else None


def load_and_save_again(folder, task, rows):
    import transformers

    model, processor = load(folder, task)
    model.save_pretrained("again")
    processor.save_pretrained("again")
    base = transformers.AutoModel.from_pretrained(folder, **TRUST)
    try:
        other_task = processor("a", **({} if task == "multiple-choice" else {"question": "b", "choices": ["c", "d"]}))
    except ValueError as error:
        other_task = str(error)
    try:
        new_model = model.from_backbone(folder)
    except ValueError as error:
        new_model = str(error)
    return {
        "other task": other_task,
        "new model": new_model,
        "logits": outputs(model, processor, rows),
        "pooled": base(**featurize(processor, rows, return_tensors="pt")).pooler_output.tolist(),
        "answers": transformers.pipeline(task, model="again", **TRUST)(rows, batch_size=2),
        "drawing": str(processor.annotate([next(iter(rows[0].values()))])[0]),
    }


def load_and_push_again(repo, revision, task, rows):
    """The outputs of the first copy, of a saved one, and of one that was pushed again."""
    copies = [load(repo, task, revision=revision)]
    for part in filter(None, copies[0]):
        part.save_pretrained(task)
    copies.append(load(task, task))
    for part in filter(None, copies[1]):
        part.push_to_hub(f"{repo}-again")
    copies.append(load(f"{repo}-again", task))
    return [outputs(*copy, rows) for copy in copies]


def answer(repo, revision, task, rows):
    import transformers

    return transformers.pipeline(task, model=repo, revision=revision, **TRUST)(rows, batch_size=2)


def convention_failures(folder, task, rows):
    import conventions

    return conventions.failures(folder, task, rows)


def execute(code):
    names = {}
    exec(code, names)
    return names["model"](names["example"])


class _Absent(MetaPathFinder):
    def find_spec(self, name, *_):
        if name.partition(".")[0] in ABSENT:
            raise ModuleNotFoundError(name)


if __name__ == "__main__":
    import transformers  # noqa: F401

    sys.meta_path.insert(0, _Absent())
    print(json.dumps([globals()[sys.argv[1]](*arguments) for arguments in json.load(sys.stdin)]))
