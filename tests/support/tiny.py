"""Tiny random encoders, parsers and models, for tests of mechanisms. They need no download."""

import string
from copy import deepcopy

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoModelForSequenceClassification, PreTrainedTokenizerFast

from frame_parsing import Annotation, FrameParser
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.rolesets import Alias, NumberedRole, Roleset, Rolesets
from frame_parsing.network.parser_entities import EntityHead
from frame_parsing.network.parser_events import EventHead
from frame_parsing.network.parser_untrained import untrained_network
from modeling_fmsr import FMSRConfig, FMSRForSequenceClassification
from modeling_ssmrc import SSMRCConfig, SSMRCForMultipleChoice
from processors import FrameProcessor

ARCHITECTURES = ["bert", "roberta", "distilbert", "deberta-v2", "modernbert"]
_WORDS = "a the man dog cat is chose cake they we gave it up how do you draw step by bought sold car ran home"
_CHARACTERS = string.ascii_lowercase + string.digits
VOCABULARY = list(
    dict.fromkeys(
        ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *_WORDS.split(), *_CHARACTERS, *".,?-'", *(f"##{c}" for c in _CHARACTERS)]
    )
)
PAIRS = [
    ("They chose cake.", "We gave it up. The dog ran home, and a man bought the car."),
    ("", "How do you draw a cat?"),
    ("The man sold a car", "?!"),
]
QUESTIONS = [
    {
        "passage": "They chose cake. The dog ran home.",
        "question": "The dog?",
        "choices": ["ran", "is a cat", "sold it"],
    },
    {"passage": "", "question": "", "choices": ["", "cake"]},
    {"passage": "We gave it up. " * 30, "question": "How?", "choices": ["we", "a man", "you do", "by car", "step"]},
]
INPUTS = {
    "frame-parsing": [text for pair in PAIRS for text in pair],
    "text-classification": [{"text": text, "text_pair": text_pair} for text, text_pair in PAIRS],
    "multiple-choice": QUESTIONS,
}

ROLESETS = [
    Roleset(
        "choose.01",
        "pick",
        [Alias("choose", "v"), Alias("chose", "v")],
        ["Choosing"],
        [
            NumberedRole("ARG0", "picker", "PAG", "agent", {"Choosing": "Cognizer"}),
            NumberedRole("ARG1", "thing picked", "PPT", "theme", {}),
        ],
    ),
    Roleset("give_up.07", "abandon", [Alias("give up", "v"), Alias("gave up", "v")], [], []),
]


def tokenizer(architecture="bert"):
    backend = Tokenizer(models.WordPiece({token: i for i, token in enumerate(VOCABULARY)}, unk_token="[UNK]"))
    backend.normalizer = normalizers.BertNormalizer()
    backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    backend.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    names = ["input_ids", "attention_mask"] + ["token_type_ids"] * (architecture == "bert")
    special = {"pad_token": "[PAD]", "unk_token": "[UNK]", "cls_token": "[CLS]", "sep_token": "[SEP]"}
    return PreTrainedTokenizerFast(tokenizer_object=backend, model_input_names=names, model_max_length=96, **special)


def encoder_config(architecture="bert", **settings):
    if architecture == "t5":
        sizes = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 2, "num_heads": 2, "vocab_size": len(VOCABULARY)}
        return AutoConfig.for_model("t5", **sizes, eos_token_id=3, decoder_start_token_id=0, tie_word_embeddings=False)
    if architecture == "bart":
        sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
        sizes = {f"{part}_{name}": size for name, size in sizes.items() for part in ("encoder", "decoder")}
        return AutoConfig.for_model("bart", **sizes, d_model=16, vocab_size=len(VOCABULARY), init_std=0.3, **settings)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "max_position_embeddings": 98}
    particular = {
        "distilbert": {"hidden_dim": 16},
        "deberta-v2": {"intermediate_size": 16, "pooler_hidden_size": 16},
        "modernbert": {
            "intermediate_size": 16,
            "bos_token_id": 2,
            "eos_token_id": 3,
            "cls_token_id": 2,
            "sep_token_id": 3,
        },
    }.get(architecture, {"intermediate_size": 16})
    common = {"vocab_size": len(VOCABULARY), "pad_token_id": 0, "initializer_range": 0.3}
    return AutoConfig.for_model(architecture, **sizes | particular | common | settings)


def save_classifier(folder, architecture="bert", **settings):
    """A stand-in for a fine-tuned classifier on the Hub."""
    torch.manual_seed(0)
    model = AutoModelForSequenceClassification.from_config(encoder_config(architecture, **settings)).eval()
    model.save_pretrained(folder)
    tokenizer(architecture).save_pretrained(folder)
    return model


def save_t5(folder, architecture="t5"):
    """A stand-in for Flan-T5, whose output layer is not its embeddings."""
    torch.manual_seed(0)
    model = AutoModelForSeq2SeqLM.from_config(encoder_config(architecture, tie_word_embeddings=False)).eval()
    model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight) / 4)
    model.save_pretrained(folder)
    tokenizer("t5").save_pretrained(folder)
    return model


def parser(architecture="bert", lexicon=None):
    """Its weights are large enough, and its thresholds low enough, that it finds frames and elements everywhere."""
    torch.manual_seed(0)
    lexicon = lexicon or Lexicon.load()
    network = untrained_network(
        encoder_config(architecture),
        lexicon,
        torch.randn(lexicon.label_count, 4),
        dependency_labels=["root", "nsubj", "obj"],
        parts_of_speech=["NOUN", "VERB"],
        lemma_rules=[[False, "", ""], [False, "s", ""]],
        head_size=8,
        label_size=4,
        element_lstm_size=4,
        element_threshold=0.02,
        target_threshold=0.3,
    )
    for name, weight in network.named_parameters():
        if "_head." in name:
            torch.nn.init.normal_(weight, std=0.3)
    network.target_head.output[-1].weight.data /= 20
    return FrameParser(network, tokenizer().backend_tokenizer, lexicon)


def with_events(parser):
    """The same parser with random heads for events, which find arguments everywhere."""
    torch.manual_seed(0)
    network = deepcopy(parser.network)
    sizes = {"roleset_count": len(ROLESETS), "event_lstm_size": 4, "event_lstm_layers": 1}
    network.config.update(sizes | {"argument_threshold": 0.001})
    network.event_head = EventHead(network.config).half().float()
    return FrameParser(network, parser.tokenizer, parser.lexicon, Rolesets.of(ROLESETS))


def with_entities(parser):
    """The same parser with a random head for entities, which links many mentions."""
    torch.manual_seed(0)
    network = deepcopy(parser.network)
    network.config.update({"entity_size": 8, "entity_threshold": 0.1})
    network.entity_head = EntityHead(network.config, network.shape.embedding_dim)
    return FrameParser(network, parser.tokenizer, parser.lexicon, parser.rolesets)


def processor(architecture="bert"):
    return FrameProcessor(tokenizer(architecture), parser(), encoder_decoder=architecture == "t5")


def fmsr(architecture="bert", **settings):
    torch.manual_seed(0)
    settings = {"structure_size": 6, "definition_size": 4, "num_labels": 3} | settings
    model = FMSRForSequenceClassification(FMSRConfig(**{"encoder_config": encoder_config(architecture)} | settings))
    for name, weight in model.named_parameters():
        if ".encoder." not in name:
            torch.nn.init.normal_(weight, std=0.5)
    return model.eval()


def ssmrc(architecture="bert", **settings):
    torch.manual_seed(0)
    settings = {"fusion_size": 8, "definition_size": 4} | settings
    model = SSMRCForMultipleChoice(SSMRCConfig(encoder_config=encoder_config(architecture), **settings))
    for name, weight in model.named_parameters():
        if ".backbone." not in name:
            torch.nn.init.normal_(weight, std=0.5)
    return model.eval()


def ask(processor, questions=QUESTIONS, **options):
    passages, asked, choices = ([row[key] for row in questions] for key in ("passage", "question", "choices"))
    return processor(passages, question=asked, choices=choices, **{"return_tensors": "pt"} | options)


def annotation(text, *frames):
    """Each frame is (name, target, {role: filler}), in words that are looked up in `text`."""

    def span(words):
        return [text.index(words), text.index(words) + len(words)]

    stored = [
        {
            "frame": name,
            "target": [span(target)],
            "elements": [dict(zip(("role", "start", "end"), (r, *span(f)), strict=True)) for r, f in roles.items()],
        }
        for name, target, roles in frames
    ]
    return Annotation.from_dict({"text": text, "frames": stored})
