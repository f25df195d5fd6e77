import warnings

import pytest
import torch
from transformers import AutoProcessor

import tiny
from frame_parsing.lexicon.lexicon import Lexicon
from framesem import FrameProcessor, InputError

FIRSTS, SECONDS = map(list, zip(*tiny.PAIRS, strict=True))
LEXICON = Lexicon.load()
NAMES = [None, *LEXICON.frames, *(role.name for role in LEXICON.roles)]


@pytest.fixture
def processor(tiny_parser):
    return FrameProcessor(tiny.tokenizer(), tiny_parser)


def test_the_papers_example_gives_its_three_structures_in_order(processor):
    question = tiny.annotation(
        "How do you draw a cat step-by-step?",
        ("Animals", "cat", {"Descriptor": "a cat"}),
        ("Create_representation", "draw", {"Manner": "step-by-step", "Represented": "a cat"}),
        ("Intentionally_act", "do", {"Agent": "you", "Act": "draw a cat step-by-step", "Means": "How"}),
    )
    features = processor("They ran.", question)
    assert [[NAMES[label] for label in structure] for structure in features["structures"][1]] == [
        ["Intentionally_act", "Means", "Agent", "Act"],
        ["Create_representation", "Represented", "Manner"],
        ["Animals", "Descriptor"],
    ]
    tokens = [features["input_ids"][start:end] for start, end in features["structure_tokens"][1][1]]
    assert [processor.tokenizer.decode(ids) for ids in tokens] == ["draw", "a cat", "step - by - step"]


def test_equal_widths_go_by_score_and_then_position(processor):
    frames = [("People", 0, 0.5), ("Animals", 4, 0.9), ("Food", 8, 0.5)]
    stored = [{"frame": name, "target": [[start, start + 3]], "score": score} for name, start, score in frames]
    features = processor({"text": "man dog egg", "frames": stored[::-1]})
    assert [NAMES[structure[0]] for structure in features["structures"][0]] == ["Animals", "People", "Food"]


def test_text_annotations_and_their_dicts_give_the_same_features(processor):
    firsts, seconds = processor.parser.parse(FIRSTS), processor.parser.parse(SECONDS)
    assert processor(firsts, [annotation.to_dict() for annotation in seconds]) == processor(FIRSTS, SECONDS)


def test_each_distinct_text_is_parsed_once():
    processor, words_read = tiny.processor(), []
    network, word_states = processor.parser.network, processor.parser.network.word_states
    network.word_states = lambda words: words_read.append(int(words.mask.sum())) or word_states(words)
    processor(["a dog", "a cat ran", "a dog"], ["a cat ran", "a dog", "a dog"])
    processor("a dog", "home")
    assert words_read == [5, 1]


def test_a_new_parser_does_not_get_the_old_ones_annotations(processor):
    old, other = processor.annotate(SECONDS), tiny.parser()
    other.network.config.target_threshold = 0.99
    processor.parser = other
    assert processor.annotate(SECONDS) == other.parse(SECONDS, layers=("frames", "syntax")) != old


def test_the_collator_equals_a_direct_call(processor):
    batch = processor.collate([dict(processor(*pair), label=0.5, note="text") for pair in tiny.PAIRS])
    expected = dict(processor(FIRSTS, SECONDS, return_tensors="pt"), labels=torch.full([3], 0.5))
    torch.testing.assert_close(batch, expected)


def test_datasets_map_is_cached_however_the_processor_was_used(tmp_path):
    datasets = pytest.importorskip("datasets")
    datasets.Dataset.from_dict({"a": ["", *FIRSTS], "b": ["", *SECONDS]}).save_to_disk(tmp_path)
    rows, processor = datasets.load_from_disk(tmp_path), tiny.processor()

    def mapped(processor):
        return rows.map(lambda batch: processor(batch["a"], batch["b"]), batched=True, batch_size=1)

    first = mapped(processor)
    assert first["structures"][1:] == processor(FIRSTS, SECONDS)["structures"]
    assert mapped(processor).cache_files == mapped(tiny.processor()).cache_files == first.cache_files
    processor.parser.network.config.target_threshold = 0.6
    assert mapped(processor).cache_files != first.cache_files


def test_truncation_warns_and_nothing_else_does(processor):
    with pytest.warns(UserWarning, match="truncated to fit 12 tokens"):
        assert len(processor("the dog ran home " * 9, "a cat", max_length=12)["input_ids"]) == 12
    with warnings.catch_warnings(action="error"):
        assert len(processor("the dog ran \ud83d", "a cat", max_length=9)["input_ids"]) <= 9


def test_a_name_from_another_framenet_is_left_out_with_a_warning(processor):
    text = tiny.annotation("We chose cake", ("Choosing", "chose", {"Chooser": "We"}), ("Snacks", "cake", {}))
    with pytest.warns(UserWarning, match="left out") as caught:
        assert processor(text)["structures"][0] == [[NAMES.index("Choosing")]]
    assert len(caught) == 2


def test_bad_input_is_refused(processor):
    with pytest.raises(InputError, match="2 texts but 1"):
        processor(["a", "b"], ["c"])
    with pytest.raises(InputError, match="not float"):
        processor(["a", float("nan")])


def test_it_is_saved_and_loaded_as_one(processor, tmp_path):
    processor.max_length = 50
    processor.save_pretrained(tmp_path)
    tiny.fmsr().save_pretrained(tmp_path)
    loaded = AutoProcessor.from_pretrained(tmp_path)
    assert (loaded.max_length, loaded(FIRSTS, SECONDS)) == (50, processor(FIRSTS, SECONDS))
