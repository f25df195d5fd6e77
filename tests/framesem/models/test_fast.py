"""The fast path against torch, on tiny models."""

import onnx
import pytest
import torch

import tiny
from framesem import FrameProcessor, InputError, load_pipeline
from framesem.duplicates.embedding import as_matrix, embed, load_embedder
from framesem.duplicates.index import Index
from framesem.models.fingerprints import pipeline_fingerprint
from framesem.models.onnx_encoder import OnnxEncoder, make_fast
from framesem.runtime import Runtime
from maintenance.compare_checkouts import TOLERANCE, changes
from modeling_frames.tensor_cache import read_cached


@pytest.mark.parametrize("architecture", ["roberta", pytest.param("distilbert", marks=pytest.mark.slow)])
def test_a_grounded_matcher_stays_close_at_any_size(architecture):
    exact, fast = (tiny.fmsr(architecture, grounded=True) for _ in range(2))
    make_fast(fast, "fmsr.encoder")
    for pairs in (tiny.PAIRS, tiny.PAIRS[1:2]):
        inputs = tiny.processor(architecture)(pairs, return_tensors="pt")
        with torch.no_grad():
            wanted, found = (model.fmsr(**inputs).pooler_output for model in (exact, fast))
        assert 0 < (found - wanted).norm() < 0.1 * wanted.norm()


@pytest.fixture(scope="module")
def deberta_folder(tmp_path_factory):
    """A matcher of the bundled ones' shape. Distances above 8 go into buckets."""
    folder = tmp_path_factory.mktemp("deberta")
    relative = {"relative_attention": True, "position_buckets": 16, "pos_att_type": ["p2c", "c2p"]}
    encoder = tiny.encoder_config("deberta-v2", **relative, share_att_key=True, norm_rel_ebd="layer_norm")
    labels = {"id2label": dict(enumerate(["contradiction", "entailment", "neutral"]))}
    settings = {"grounded": True, "compare_events": True, "both_orders": True, **labels}
    tiny.fmsr(encoder_config=encoder, **settings).save_pretrained(folder)
    FrameProcessor(tiny.tokenizer("deberta-v2"), tiny.with_events(tiny.parser()), events=True).save_pretrained(folder)
    return folder


def test_deberta_stays_close_within_and_beyond_its_buckets(deberta_folder):
    exact, fast = (load_pipeline(deberta_folder, fast=fast).model.fmsr.encoder for fast in (False, True))
    torch.manual_seed(0)
    ids, mask = torch.randint(4, 30, (4, 40)), torch.arange(40) < torch.tensor([[3], [12], [17], [40]])
    with torch.no_grad():
        wanted, found = (one(ids, attention_mask=mask, output_hidden_states=True) for one in (exact, fast))
    for row, is_token in enumerate(mask):
        wanted_states, found_states = (output.hidden_states[-1][row, is_token] for output in (wanted, found))
        assert 0 < (found_states - wanted_states).norm() < 0.05 * wanted_states.norm()
    assert (found.logits - wanted.logits).norm() < 0.1 * wanted.logits.norm()


def test_a_row_has_the_same_states_to_the_bit_in_any_batch(deberta_folder):
    encoder = load_pipeline(deberta_folder, fast=True).model.fmsr.encoder
    torch.manual_seed(0)
    ids, lengths = torch.randint(4, 30, (40, 20)), [20] * 30 + [2, 5, 5, 9, 9, 9, 13, 19, 19, 20]
    together = encoder(ids, attention_mask=torch.arange(20) < torch.tensor(lengths)[:, None]).last_hidden_state
    for row, length in enumerate(lengths):
        alone = encoder(ids[row, None, :length], attention_mask=torch.ones(1, length)).last_hidden_state
        assert torch.equal(alone[0], together[row, :length])


def test_a_pair_has_the_same_scores_alone_and_among_others(deberta_folder):
    pairs = [{"text": first, "text_pair": second} for first, second in [*tiny.PAIRS, *(p[::-1] for p in tiny.PAIRS)]]
    together, alone = (load_pipeline(deberta_folder, fast=True) for _ in range(2))
    for pair, answer in zip(pairs, together(pairs, function_to_apply="none"), strict=True):
        assert alone(pair, function_to_apply="none") == answer | {"score": pytest.approx(answer["score"], rel=1e-5)}


def test_a_question_has_the_same_scores_alone_and_among_others(tiny_folders):
    together, alone = (load_pipeline(tiny_folders["multiple-choice"], fast=True) for _ in range(2))
    questions = tiny.INPUTS["multiple-choice"]
    for question, answer in zip(questions, together(questions), strict=True):
        assert alone(question)["scores"] == pytest.approx(answer["scores"], rel=1e-5)


def test_events_are_the_same_alone_and_among_others(deberta_folder):
    parser = load_pipeline(deberta_folder, kind="frame_parser", fast=True).model.parser
    texts = [text for pair in tiny.PAIRS for text in pair]
    together = parser.parse(texts)
    assert any(event.arguments for annotation in together for event in annotation.events)
    for text, annotation in zip(texts, together, strict=True):
        assert max(changes(parser.parse(text).to_dict(), annotation.to_dict()), default=0) < TOLERANCE


def test_an_embedder_stays_close_and_shares_an_index(tmp_path):
    tiny.save_classifier(folder := str(tmp_path / "encoder"))
    exact, fast = (load_embedder(folder, Runtime("cpu", fast=fast)) for fast in (False, True))
    texts = [first for first, _ in tiny.PAIRS]
    wanted, found = (as_matrix(embed(embedder, texts)) for embedder in (exact, fast))
    assert 0 < (found - wanted).norm() < 0.05 * wanted.norm()

    made_exact, made_fast = Index(tmp_path / "exact"), Index(tmp_path / "fast")
    made_exact.use_embedder(exact, folder)
    made_fast.use_embedder(fast, folder)
    assert made_exact.probe == made_fast.probe


def test_two_products_fit_the_sixteen_bits_of_a_cpu_without_vnni():
    make_fast(model := tiny.fmsr("roberta", grounded=True), "fmsr.encoder")
    stored = onnx.load_from_string(
        read_cached("onnx", model.fmsr.encoder.key)["graph"].numpy().tobytes()
    ).graph.initializer
    weights = [onnx.numpy_helper.to_array(one) for one in stored if one.data_type == onnx.TensorProto.INT8]
    assert 2 * 255 * max(abs(one.astype(int)).max() for one in weights) < 2**15


@pytest.mark.parametrize("task", ["text-classification", "multiple-choice", "frame-parsing"])
def test_each_pipeline_has_it(task, tiny_folders, tmp_path):
    exact, fast = (load_pipeline(tiny_folders[task], fast=fast) for fast in (False, True))
    parser = fast.model if task == "frame-parsing" else fast.processor.parser.network
    assert isinstance(parser.encoder, OnnxEncoder) and any(isinstance(m, OnnxEncoder) for m in fast.model.modules())
    key = {"text-classification": "label", "multiple-choice": "index", "frame-parsing": "sentences"}[task]
    assert [row[key] for row in fast(tiny.INPUTS[task])] == [row[key] for row in exact(tiny.INPUTS[task])]
    assert task == "frame-parsing" or pipeline_fingerprint(fast) != pipeline_fingerprint(exact)
    with pytest.raises(InputError, match="cannot be saved"):
        fast.save_pretrained(tmp_path)
