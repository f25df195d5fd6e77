"""Load any job from Python, and check a claim in one call."""

import os
from dataclasses import fields
from functools import lru_cache
from typing import Any

from frame_parsing.lexicon.own_lexicon import LexiconSource
from framesem.checking.display import Verdict
from framesem.duplicates.embedding import EMBEDDING_MODEL
from framesem.jobs import job_named
from framesem.jobs.job import AnyJob
from framesem.jobs.loader import Loader
from framesem.runtime import Runtime
from modeling_frames.errors import InputError


def load_job(
    name: str,
    model: Any = None,
    *,
    embedding_model: Any = EMBEDDING_MODEL,
    lexicon: LexiconSource = None,
    **runtime: Any,
) -> AnyJob:
    """Load a job's model, and return the job. Call it with one input or a list, and with any of its options.

    Inputs, options and results are those of the job's route in docs/serve.md.

    Args:
        name: "parse", "events", "match", "check", "dedupe" or "answer".
        model: A bundled name, a folder or a Hub id. The default is the command's.
        embedding_model: The sentence-transformers model of the jobs that search for related texts.
        lexicon: A file of your own frames, which docs/own-frames.md describes.
        runtime: `device`, `dtype`, `batch_size` and `fast`, as for `load_pipeline`.

    Example:
        >>> from framesem import load_job
        >>> match = load_job("match")
        >>> match({"text": "Ann sold Bo a car.", "text_pair": "Bo bought a car from Ann."}, threshold=0.8)["label"]
        'entailment'
    """
    job = job_named(name)(model, Loader(Runtime(**runtime), embedding_model, lexicon))
    if lexicon and not job.uses_lexicon:
        raise InputError(f"The job {name} reads no frames, so it takes no lexicon.")
    job.load()
    return job


def split_keywords(keywords: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Split a call's keywords into the fields of a `Runtime`, and the rest, which are the job's options."""
    runtime = {field.name: keywords[field.name] for field in fields(Runtime) if field.name in keywords}
    return runtime, {name: value for name, value in keywords.items() if name not in runtime}


def check(
    source: Any,
    claim: str,
    *,
    question: str | None = None,
    model: str | os.PathLike[str] | None = None,
    embedding_model: str = EMBEDDING_MODEL,
    **options: Any,
) -> Verdict:
    """Say whether a source, or a list of passages, supports a claim. The model stays loaded for the next call.

    Args:
        question: What the claim answers, so that "Yes" or "In June" can be judged.
        options: Those of docs/check.md, such as `threshold`; and `device`, `dtype`, `batch_size` and `fast`.
    """
    runtime, options = split_keywords(options)
    job = _last_job("check", os.fspath(model) if model else None, embedding_model=embedding_model, **runtime)
    return job({"source": source, "claim": claim, "question": question}, **options)


_last_job = lru_cache(maxsize=1)(load_job)
