"""Choosing a trained parser's thresholds and calibrations on dev data."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.frame_parser import FrameParser
from framesem.training.parsing import scoring

_THRESHOLDS = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)
# With fewer right or wrong answers than this, a fit would be worse than none.
_FEWEST_TO_CALIBRATE = 20
_AS_IT_IS, _CERTAIN = [1.0, 0.0], [0.0, 100.0]


def tune(parser: FrameParser, dev: Sequence[Annotation]) -> None:
    """Set the thresholds for the best F1, then fit each score to how often it is right."""
    config, with_elements = parser.network.config, scoring.with_known_elements(dev)

    def set_threshold(name: str, gold: Sequence[Annotation], items: scoring.Items, *given: str) -> None:
        scores = []
        for threshold in _THRESHOLDS:
            setattr(config, name, threshold)
            scores.append(scoring.f1(gold, scoring.parse_gold(parser, gold, *given), items))
        # The curve is flat and dev is small, so neighbours have a say.
        setattr(config, name, _THRESHOLDS[int(np.convolve(np.pad(scores, 1, "edge"), [1, 2, 1], "valid").argmax())])

    set_threshold("target_threshold", dev, scoring.targets)
    set_threshold("element_threshold", with_elements, scoring.elements, "target", "frame")

    before = {name: getattr(config, f"{name}_calibration") for name in ("target", "frame", "element")}
    # With these, a score is one uncalibrated probability.
    config.target_calibration, config.frame_calibration, config.element_calibration = _AS_IT_IS, _CERTAIN, _AS_IT_IS
    found = scoring.parse_gold(parser, dev)
    config.target_calibration = _fit(judge_frames(dev, found, scoring.targets), before["target"])
    config.frame_calibration = _AS_IT_IS
    config.frame_calibration = _fit(judge_frames(dev, scoring.parse_gold(parser, dev, "target")), before["frame"])
    found = scoring.parse_gold(parser, with_elements, "target", "frame")
    config.element_calibration = _fit(judge_elements(with_elements, found), before["element"])


def _fit(judged: list[tuple[float, bool]], otherwise: list[float]) -> list[float]:
    """Fit Platt scaling to (score, is right) pairs, and return its weight and bias."""
    scores, is_right = np.array(judged).reshape(-1, 2).T
    if min(is_right.sum(), (1 - is_right).sum()) < _FEWEST_TO_CALIBRATE:
        return otherwise
    model = LogisticRegression(C=100).fit(logit(scores.clip(5e-5, 1 - 5e-5))[:, None], is_right)
    return np.append(model.coef_, model.intercept_).round(4).tolist()


def judge_frames(
    gold: Sequence[Annotation], found: Sequence[Annotation], keys: scoring.Items = scoring.frames
) -> list[tuple[float, bool]]:
    """Return each found frame's score, and whether its key is right. By default that is its target and its name."""
    return [
        (frame.score or 0.0, key in right)
        for right, annotation in zip((set(keys(a)) for a in gold), found, strict=True)
        for frame, key in zip(annotation.frames, keys(annotation), strict=True)
    ]


def judge_elements(gold: Sequence[Annotation], found: Sequence[Annotation]) -> list[tuple[float, bool]]:
    """Return each found element's score, and whether all its pieces are right."""
    return [
        (element.score or 0.0, all(scoring.element_key(a, frame, element.role, s) in right for s in element.spans))
        for right, a in zip((set(scoring.elements(a)) for a in gold), found, strict=True)
        for frame in a.frames
        for element in frame.elements
    ]
