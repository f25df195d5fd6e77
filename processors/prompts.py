"""Prompts for an encoder-decoder. Each function returns the prompt, and the target text for each option.

The options are sorted, so that their order cannot matter. Saved models depend on these layouts.
"""

from collections.abc import Sequence
from itertools import product
from string import ascii_uppercase

_LETTERS = [*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))]


def ask_for_words(passage: str, question: str, choices: Sequence[str]) -> tuple[str, list[str]]:
    return "\n- ".join([f"{passage}\n\n{question}\nOPTIONS:", *sorted(choices)]), list(choices)


def ask_for_letter(passage: str, question: str, choices: Sequence[str]) -> tuple[str, list[str]]:
    """Ask for a letter, whose likelihood does not depend on its option's length or fluency. Equal options share one."""
    letters = dict(zip(sorted(set(choices)), _LETTERS, strict=False))
    options = "\n".join(f"{letter}: {choice}" for choice, letter in letters.items())
    prompt = f"Article: {passage}\nQuestion: {question}\nOptions: {options}\nAnswer:"
    return prompt, [letters[choice] for choice in choices]
