"""Run as a script: loads saved models as someone would who has transformers and torch, and nothing of ours."""

import json
import sys
from importlib.abc import MetaPathFinder

ABSENT = {"framesem", "processors", "modeling_fmsr", "modeling_frames", "modeling_ssmrc", "nltk", "evaluate"}


class Absent(MetaPathFinder):
    def find_spec(self, name, *_):
        if name.partition(".")[0] in ABSENT:
            raise ModuleNotFoundError(name)


def main(folder, saved_again, task, rows):
    import transformers

    sys.meta_path.insert(0, Absent())
    rows, trust = json.loads(rows), {"trust_remote_code": True}
    columns = {key.replace("passage", "text"): [row[key] for row in rows] for key in rows[0]}
    head = "MultipleChoice" if task == "multiple-choice" else "SequenceClassification"
    processor = transformers.AutoProcessor.from_pretrained(folder, **trust)
    inputs = processor(**columns, return_tensors="pt")
    model = getattr(transformers, f"AutoModelFor{head}").from_pretrained(folder, **trust)
    model.save_pretrained(saved_again)
    processor.save_pretrained(saved_again)
    pipeline = transformers.pipeline(task, model=saved_again, **trust)
    results = {
        "logits": model(**inputs).logits.tolist(),
        "pooled": transformers.AutoModel.from_pretrained(folder, **trust)(**inputs).pooler_output.tolist(),
        "answers": pipeline(rows, batch_size=2),
        "drawing": str(processor.annotate(columns["text"])[0]),
    }
    print(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
