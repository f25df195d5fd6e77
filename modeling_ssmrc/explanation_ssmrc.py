"""Show what a question, its options and the passage have in common, as in the paper's Table 4.

It describes the model's input. It does not say what caused the answer.
"""

from typing import Any

from frame_parsing.records import Frame, Span, spanned_text
from processors.evidence import PassageIndex
from processors.passage_fitting import AnnotatedQuestion, PassageFitter

_SENTENCES_SHOWN = 3


def explain(asked: AnnotatedQuestion, answer: int, fitter: PassageFitter) -> dict[str, Any]:
    """Return the spans that were read, the sentences most like question and answer, and the shared frames."""
    passage, evidence = asked.passage, PassageIndex(asked.passage)
    kept = fitter.fit(asked, evidence).kept

    def span(words: range) -> Span:
        return evidence.words[words[0]][0], evidence.words[words[-1]][1]

    relevance = evidence.relevance(asked.question, [asked.choices[answer]], decay=0)
    # A cut may fall within a sentence.
    read = (
        (score, range(sentence.start, min(sentence.stop, part.stop)))
        for sentence, score in zip(evidence.sentences, relevance, strict=True)
        for part in kept
        if sentence.start in part
    )
    best_first = [(score, span(words)) for score, words in sorted(read, key=lambda scored: -scored[0])]
    shown = sorted(sentence for score, sentence in best_first[:_SENTENCES_SHOWN] if score > 0)

    # A frame that the passage evokes several times is shown where the passage is most relevant.
    in_passage: dict[str, Frame] = {}
    for _, (start, end) in best_first:
        for frame in (frame for frame in passage.frames if start <= frame.target[0][0] < end):
            in_passage.setdefault(frame.frame, frame)
    shared: dict[str, dict[str, Any]] = {}
    for index, annotation in [(None, asked.question), *enumerate(asked.choices)]:
        for frame in (frame for frame in annotation.frames if frame.frame in in_passage):
            entry = shared.setdefault(frame.frame, {"frame": frame.frame, "question": [], "choices": []})
            entry["passage"] = _described(in_passage[frame.frame], passage.text)
            if index is None:
                entry["question"].append(_described(frame, annotation.text))
            else:
                entry["choices"].append({"index": index, **_described(frame, annotation.text)})
    return {
        "read": [list(span(words)) for words in kept],
        "evidence": [{"start": start, "end": end, "text": passage.text[start:end]} for start, end in shown],
        "shared_frames": list(shared.values()),
    }


def _described(frame: Frame, text: str) -> dict[str, Any]:
    roles = [{"role": element.role, "text": spanned_text(text, element.spans)} for element in frame.elements]
    return {"target": frame.target_text, "roles": roles}
