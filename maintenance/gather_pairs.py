"""Write the training and dev files of fmsr-nli and fmsr-same, from synthetic pairs, open corpora and model_labelled/.

python maintenance/gather_pairs.py DATA_FOLDER synthetic.jsonl runs/pairs
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, combinations, product
from pathlib import Path

import numpy as np
from sentence_transformers import CrossEncoder, SentenceTransformer

from framesem.tables.examples import Columns, read_examples

Row = dict[str, str]

_WRITTEN = Path(__file__).parent / "model_labelled"
_EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_NLI_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
# Each corpus of requests, its column of intents, and how many requests of each intent are taken.
_REQUESTS = [("banking77/train.csv", "category", 25), ("clinc/train.jsonl.gz", "intent", 14)]
# Requests of these intents name a thing, so two of them seldom ask the same.
_WITH_SLOTS = """
    accept_reservations alarm book_flight book_hotel calculator calendar calendar_update calories car_rental
    carry_on change_ai_name change_language change_user_name confirm_reservation cook_time definition directions
    distance exchange_rate food_last how_busy ingredient_substitution ingredients_list international_fees
    international_visa make_call meal_suggestion measurement_conversion nutrition_info order play_music plug_type
    recipe reminder_update restaurant_reservation restaurant_reviews restaurant_suggestion schedule_meeting
    share_location shopping_list_update smart_home spelling spending_history text time timer timezone
    todo_list_update transfer translate travel_alert travel_notification travel_suggestion uber vaccines weather
""".split()  # noqa: SIM905
_DEV_SHARE = 0.1


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("data", type=Path, help="the folder that benchmarks/README.md describes")
    flags.add_argument("synthetic", type=Path, help="what make_pairs.py wrote")
    flags.add_argument("output", type=Path)
    arguments = flags.parse_args()
    synthetic = [json.loads(line) for line in arguments.synthetic.read_bytes().splitlines()]
    wikipedia = _undisputed(_inferences(arguments.data / "nli_wikipedia/train.jsonl.gz", 6000))
    embedder = SentenceTransformer(_EMBEDDING_MODEL)
    questions = [*_written("questions"), *_written("forum"), *_related_questions(embedder, 1700)]
    files = {
        "nli": [*wikipedia, *_inferences(arguments.data / "snli/train.jsonl", 6000), *map(_as_inference, synthetic)],
        "same": [*_requests(arguments.data, embedder), *questions, *_written("tickets"), *synthetic],
    }
    arguments.output.mkdir(parents=True, exist_ok=True)
    for name, rows in files.items():
        for split in ("train", "dev"):
            kept = [
                {key: row[key] for key in ("text", "text_pair", "label", "kind")}
                for row in rows
                if row["split"] == split
            ]
            (arguments.output / f"{name}-{split}.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in kept))
            print(f"{name}-{split}.jsonl has {len(kept):,} pairs.")


def _inferences(file: Path, count: int) -> list[Row]:
    rows = random.Random(0).sample(list(read_examples(file, pairs=True)), count)
    return [_row(row.text, str(row.text_pair), str(row.label), file.parent.name, group=row.text) for row in rows]


def _undisputed(rows: list[Row]) -> list[Row]:
    """Keep the pairs that the encoder gets right. Nobody checked their labels, and the others make a matcher worse."""
    encoder = CrossEncoder(_NLI_MODEL)
    answers = encoder.predict([(row["text"], row["text_pair"]) for row in rows]).argmax(1).tolist()
    return [row for row, answer in zip(rows, answers, strict=True) if encoder.config.id2label[answer] == row["label"]]


def _as_inference(synthetic: Row) -> Row:
    return synthetic | {"label": "entailment" if synthetic["label"] == "duplicate" else "contradiction"}


def _requests(data: Path, embedder: SentenceTransformer) -> Iterator[Row]:
    """Pair each request with a near one of its own intent and a near one of another, as `dedupe` meets them."""
    chance = random.Random(0)
    for file, column, count in _REQUESTS:
        of_intent = defaultdict(list)
        for row in read_examples(data / file, pairs=False, columns=Columns(label=column)):
            of_intent[row.label].append(row.text.strip())
        intents, texts = zip(*((i, t) for i, ts in of_intent.items() for t in chance.sample(ts, count)), strict=True)
        vectors, kind = embedder.encode(list(texts), normalize_embeddings=True), Path(file).parent.name
        for one, (intent, text) in enumerate(zip(intents, texts, strict=True)):
            cosines = vectors @ vectors[one]
            nearest = [other for other in np.argsort(-cosines) if other != one]
            own = chance.choice([other for other in nearest if intents[other] == intent][:8])
            if intent not in _WITH_SLOTS and cosines[own] > 0.45:
                yield _row(text, texts[own], "duplicate", kind, group=intent)
            elif intent in _WITH_SLOTS and cosines[own] < 0.7:
                yield _row(text, texts[own], "not_duplicate", kind, group=intent)
            # The very nearest of another intent is too often a paraphrase under a second name.
            if intent not in _WITH_SLOTS and chance.random() < 0.75:
                others = [other for other in nearest if intents[other] != intent and cosines[other] < 0.8]
                yield _row(text, texts[others[int(chance.expovariate(0.1))]], "not_duplicate", kind, group=intent)


def _written(kind: str) -> Iterator[Row]:
    """Yield model-labelled pairs. A line has several groups: texts of one mean the same, and of two nearly so."""
    for line in _families(kind):
        groups = json.loads(line)
        same = [pair for group in groups for pair in combinations(group, 2)]
        others = [pair for two in combinations(groups, 2) for pair in product(*two)]
        yield from (_row(*pair, "duplicate", kind, group=line) for pair in same)
        for pair in random.Random(line).sample(others, len(same)):
            yield _row(*pair, "not_duplicate", kind, group=line)


def _related_questions(embedder: SentenceTransformer, count: int) -> Iterator[Row]:
    """Pair questions with near ones of other families. Near misses alone would not teach that the topic counts."""
    chance, lines = random.Random(0), _families("questions") + _families("forum")
    families, texts = zip(*((line, text) for line in lines for text in chain(*json.loads(line))), strict=True)
    vectors = embedder.encode(list(texts), normalize_embeddings=True)
    for one in chance.sample(range(len(texts)), count):
        cosines, family = vectors @ vectors[one], families[one]
        others = [other for other in np.argsort(-cosines) if families[other] != family and cosines[other] < 0.7]
        yield _row(texts[one], texts[others[int(chance.expovariate(0.3))]], "not_duplicate", "related", group=family)


def _families(kind: str) -> list[str]:
    return (_WRITTEN / f"{kind}.jsonl").read_text(encoding="utf-8").splitlines()


def _row(text: str, text_pair: str, label: str, kind: str, *, group: str) -> Row:
    """Return a row. Those of one `group` share a split, so that dev data has new premises and new intents."""
    split = "dev" if random.Random(group).random() < _DEV_SHARE else "train"
    return {"text": text, "text_pair": text_pair, "label": label, "kind": kind, "split": split}


if __name__ == "__main__":
    main()
