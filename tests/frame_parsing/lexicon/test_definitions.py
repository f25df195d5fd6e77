import torch
from huggingface_hub import cached_assets_path
from tokenizers import normalizers

import tiny
from frame_parsing.lexicon.definitions import encode_definitions, reduce_width

DEFINITIONS = ["the man sold the dog a car", "a cat", "they ran home"]


@torch.no_grad()
def test_a_vector_is_the_mean_state_and_is_cached_by_content(tmp_path):
    encoder = tiny.save_classifier(tmp_path).bert
    expected = [encoder(torch.tensor([tiny.tokenizer().encode(text)]))[0][0].mean(0) for text in DEFINITIONS]
    torch.testing.assert_close(encode_definitions(DEFINITIONS, str(tmp_path)), torch.stack(expected), atol=1e-4, rtol=0)

    def cached():
        files = cached_assets_path("framesem", "definitions").glob("*.safetensors")
        return {file: file.stat().st_mtime_ns for file in files}

    before = cached()
    encode_definitions(DEFINITIONS, str(tmp_path))
    assert cached() == before
    other_tokenizer = tiny.tokenizer()
    other_tokenizer.backend_tokenizer.normalizer = normalizers.Replace("cat", "dog")
    other_tokenizer.save_pretrained(tmp_path)
    encode_definitions(DEFINITIONS, str(tmp_path))
    assert len(cached()) == len(before) + 1
    tiny.save_classifier(tmp_path, initializer_range=0.1)
    assert not torch.allclose(encode_definitions(DEFINITIONS, str(tmp_path)), torch.stack(expected), atol=0.01)


def test_reducing_the_width_keeps_distances_within_a_subspace():
    torch.manual_seed(0)
    vectors = torch.randn(30, 3) @ torch.randn(3, 10) + 5
    ratios = torch.pdist(reduce_width(vectors, 3)) / torch.pdist(vectors)
    torch.testing.assert_close(ratios, ratios[:1].expand_as(ratios), atol=1e-4, rtol=0)
