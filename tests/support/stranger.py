"""Run as a script: loads saved models as someone would who has transformers and torch, and nothing of ours."""

import json
import sys
from importlib.abc import MetaPathFinder

ABSENT = {"framesem", "processors", "modeling_fmsr", "modeling_frames", "modeling_ssmrc", "nltk", "evaluate"}


class Absent(MetaPathFinder):
    def find_spec(self, name, *_):
        if name.partition(".")[0] in ABSENT:
            raise ModuleNotFoundError(name)


def main(folder, saved_again, pairs):
    import transformers

    sys.meta_path.insert(0, Absent())
    firsts, seconds = map(list, zip(*json.loads(pairs), strict=True))
    trust = {"trust_remote_code": True}
    processor = transformers.AutoProcessor.from_pretrained(folder, **trust)
    inputs = processor(text=firsts, text_pair=seconds, return_tensors="pt")
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder, **trust)
    model.save_pretrained(saved_again)
    processor.save_pretrained(saved_again)
    pipeline = transformers.pipeline("text-classification", model=saved_again, **trust)
    results = {
        "logits": model(**inputs).logits.tolist(),
        "pooled": transformers.AutoModel.from_pretrained(folder, **trust)(**inputs).pooler_output.tolist(),
        "answers": pipeline([{"text": a, "text_pair": b} for a, b in zip(firsts, seconds, strict=True)], batch_size=2),
        "drawing": str(processor.annotate(firsts)[0]),
    }
    print(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
