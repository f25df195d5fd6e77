"""Compile the bundled lexicon from NLTK's FrameNet, and encode the bundled definition vectors.

Every bundled model is trained on these two files, so all must be retrained if either changes.
"""

from safetensors.torch import save_file

from frame_parsing.lexicon.definitions import DEFINITIONS_NAME, encode_definitions, reduce_width
from frame_parsing.lexicon.lexicon import BUNDLED, LEXICON_NAME
from framesem.scripts import clear_errors
from framesem.training.parsing.nltk_lexicon import compile_lexicon

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 128


def main() -> None:
    lexicon = compile_lexicon()
    lexicon.save(BUNDLED / LEXICON_NAME)
    vectors = reduce_width(encode_definitions(lexicon.definitions, ENCODER), WIDTH)
    save_file({"vectors": vectors.half().contiguous()}, BUNDLED / DEFINITIONS_NAME)


if __name__ == "__main__":
    with clear_errors():
        main()
