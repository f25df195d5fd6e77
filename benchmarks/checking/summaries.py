"""The check on BUMP: faithful summaries of news against copies with one small error.

python -m benchmarks.checking.summaries bump/task1.jsonl.gz --half report
"""

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.checking.systems import bump_pairs, parse_flags, systems
from benchmarks.measuring import print_table

_RESAMPLES = 1000


def main() -> None:
    flags = parse_flags(__doc__, bump=True)
    pairs = bump_pairs(flags.bump, flags.half)
    rows = [{"source": pair["article"], "claim": pair[side]} for pair in pairs for side in ("faithful", "unfaithful")]
    errors, articles = (np.array([pair[key] for pair in pairs], dtype=object) for key in ("error", "article"))
    by_article = [np.flatnonzero(articles == article) for article in dict.fromkeys(articles)]
    draws = np.random.default_rng(0).integers(len(by_article), size=(_RESAMPLES, len(by_article)))
    samples = [np.concatenate([by_article[index] for index in draw]) for draw in draws]
    overall, wins = [], {}
    for name, system in systems(flags):
        verdicts = system(rows)
        scores = np.array([verdict["score"] for verdict in verdicts]).reshape(-1, 2)
        passed = np.array([verdict["label"] == "supported" for verdict in verdicts]).reshape(-1, 2)
        wins[name] = scores[:, 0] > scores[:, 1]
        low, high = np.percentile([_auc(scores[sample]) for sample in samples], [2.5, 97.5])
        shares = (100 * share for share in (wins[name].mean(), *passed.mean(0)))
        overall.append([name, f"{_auc(scores):.1f} ({low:.0f} to {high:.0f})", *shares])
    header = ["ROC AUC (95% interval)", "The faithful one scores higher", "Faithful, passed", "Unfaithful, passed"]
    print_table([f"{len(pairs)} pairs", *header], overall)
    by_error = (
        [error, (errors == error).sum(), *(100 * won[errors == error].mean() for won in wins.values())]
        for error in sorted(set(errors))
    )
    print_table(["The faithful one scores higher", "Pairs", *wins], by_error, digits=0)


def _auc(scores: np.ndarray) -> float:
    return 100 * roc_auc_score([1, 0] * len(scores), scores.ravel())


if __name__ == "__main__":
    main()
