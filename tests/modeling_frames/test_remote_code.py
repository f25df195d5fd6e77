import ast
import builtins
import re
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
import torch
from datasets import Dataset
from transformers import Trainer, TrainingArguments
from transformers.dynamic_module_utils import get_class_from_dynamic_module

import stranger
import tiny
from framesem import FrameParser, FrameProcessor, SSMRCForMultipleChoice
from modeling_frames.merged_code import SUBJECTS, module_paths
from modeling_frames.remote_code import source_closure
from stranger import featurize

ROOT = Path(__file__).parents[2]
COMES_WITH_TRANSFORMERS = {
    "huggingface_hub",
    "markdown_it",
    "numpy",
    "safetensors",
    "tokenizers",
    "torch",
    "transformers",
}


@pytest.fixture(scope="module", params=["text-classification", "multiple-choice"])
def checkpoint(request, tmp_path_factory):
    """A Trainer checkpoint, the model and the processor as they were then, the task, and some inputs for it."""
    folder = tmp_path_factory.mktemp("run")
    model, processor, inputs = tiny.fmsr(), tiny.processor(), tiny.INPUTS[request.param]
    if request.param == "multiple-choice":
        tiny.save_t5(folder)
        model = SSMRCForMultipleChoice.from_backbone(folder, definition_encoder="bundled", fusion_size=8)
        processor, inputs = FrameProcessor.from_backbone(folder, parser=processor.parser), tiny.QUESTIONS
    rows = Dataset.from_dict({**featurize(processor, inputs), "label": [0, 1, 2]})
    arguments = TrainingArguments(folder, max_steps=1, learning_rate=0.05, use_cpu=True, report_to=[])
    Trainer(model, arguments, processor.collate, rows, processing_class=processor).train()
    return folder / "checkpoint-1", model.eval(), processor, request.param, inputs


@torch.no_grad()
def test_a_checkpoint_loads_and_saves_again_without_our_packages(checkpoint, tmp_path):
    folder, model, processor, task, rows = checkpoint
    (found,) = stranger.run(stranger.load_and_save_again, [(folder, task, rows)], tmp_path)

    inputs = featurize(processor, rows, return_tensors="pt")
    logits = model(**inputs).logits
    torch.testing.assert_close(torch.tensor(found["logits"]), logits)
    torch.testing.assert_close(torch.tensor(found["pooled"]), model.base_model(**inputs).pooler_output)
    best = [answer.get("score") or max(answer["scores"]) for answer in found["answers"]]
    assert best == pytest.approx(logits.softmax(-1).amax(-1).tolist(), abs=1e-4)
    assert found["drawing"] == repr(processor.annotate([next(iter(rows[0].values()))])[0])
    assert found["other task"].endswith("install framesem.")
    assert found["new model"].endswith("install framesem.")


def modules_in(folder):
    """The modules whose code a folder holds, as files or under a heading in one."""
    files = list(folder.glob("*.py"))
    headings = (re.findall(r"^# \S+/(\w+)\.py$", file.read_text("utf-8"), re.MULTILINE) for file in files)
    return {file.stem for file in files}.union(*headings) - SUBJECTS.keys()


@pytest.mark.parametrize("task", ["text-classification", "multiple-choice", "frame-parsing"])
def test_the_saved_code_is_our_own_in_few_files(tiny_folders, task):
    def definitions(files):
        nodes = (node for file in files for node in ast.parse(file.read_bytes()).body)
        kept = (node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign))
        return Counter(re.sub(r"from \S+ import", "import", ast.unparse(node)) for node in kept)

    files, paths = list(tiny_folders[task].glob("*.py")), module_paths()
    # An export adds handler.py.
    assert len(files) + 1 <= 35, "Add the new module to SUBJECTS."
    assert definitions(files) == definitions(paths[name] for name in modules_in(tiny_folders[task]))
    assert not SUBJECTS.keys() & paths.keys()


@pytest.mark.parametrize("task", ["text-classification", "multiple-choice", "frame-parsing"])
def test_joining_modules_breaks_no_name_and_makes_no_cycle(tiny_folders, task):
    def names_bound(node):
        if isinstance(node, ast.Import | ast.ImportFrom):
            return [alias.asname or alias.name for alias in node.names]
        if isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            return [part.id for target in targets for part in getattr(target, "elts", [target]) if hasattr(part, "id")]
        return [node.name] if hasattr(node, "name") else []

    needs = {}
    for file in tiny_folders[task].glob("*.py"):
        body = ast.parse(file.read_bytes()).body
        counts = Counter([*dir(builtins), *(name for node in body for name in names_bound(node))])
        assert [name for name, count in counts.items() if count > 1] == [], f"Rename one of the two in {file.name}."
        needs[file.stem] = {node.module for node in body if getattr(node, "level", 0)}
    TopologicalSorter(needs).prepare()
    # An import from a module of the same file is dropped, and its alias would be lost.
    for source in source_closure(*map(module_paths().get, modules_in(tiny_folders[task]))).values():
        own_imports = (node for node in ast.parse(source).body if getattr(node, "level", 0))
        assert not any(alias.asname for node in own_imports for alias in node.names)


def test_a_model_carries_only_the_code_that_it_runs(tiny_folders, tmp_path):
    tiny.processor().save_pretrained(tmp_path)
    optional = {"pair_features", "reading_features", "passage_fitting", "evidence", "drawing_text", "drawing_html"}
    optional |= {"hub_parser", "conllu", "annotation_files", "classifiers", "starting_fmsr", "starting_ssmrc"}
    optional |= {"definitions", "parser_untrained", "parser_updates", "weight_updates", "writing", "merged_code"}
    reading = {"reading_features", "passage_fitting", "evidence"}
    folders = tiny_folders | {"alone": tmp_path}
    assert {task: optional & modules_in(folder) for task, folder in folders.items()} == {
        "text-classification": {"pair_features"},
        "multiple-choice": reading,
        "frame-parsing": {"drawing_text", "drawing_html", "hub_parser"},
        "alone": {"pair_features", *reading},
    }


def test_saved_code_finds_the_rest_in_an_installed_framesem(tiny_folders):
    folder = tiny_folders["text-classification"]
    saved = get_class_from_dynamic_module("processing_frames.FrameProcessor", str(folder)).from_pretrained(folder)
    ours = FrameProcessor.from_pretrained(folder)
    assert type(saved) is not FrameProcessor
    assert str(saved.annotate(["They chose cake."])[0]) == str(ours.annotate(["They chose cake."])[0])
    assert tiny.ask(saved, return_tensors=None) == tiny.ask(ours, return_tensors=None)


def test_a_saved_class_builds_a_new_model_through_an_installed_framesem(tiny_folders, tmp_path):
    saved = get_class_from_dynamic_module("modeling_fmsr.FMSRModel", str(tiny_folders["text-classification"]))
    encoder = tiny.save_classifier(tmp_path)
    model = saved.from_backbone(tmp_path, definition_encoder="bundled", structure_size=8)
    assert type(model) is saved
    assert torch.equal(model.get_input_embeddings().weight, encoder.get_input_embeddings().weight)


def test_the_parser_within_a_saved_model_can_be_saved_alone(tiny_folders, tmp_path):
    folder = tiny_folders["text-classification"]
    saved = get_class_from_dynamic_module("processing_frames.FrameProcessor", str(folder)).from_pretrained(folder)
    with pytest.warns(UserWarning, match="only framesem can open"):
        saved.parser.save_pretrained(tmp_path)
    assert FrameParser.from_pretrained(tmp_path).parse("We ran.").to_dict() == saved.parser.parse("We ran.").to_dict()


def test_every_saved_file_imports_only_what_a_stranger_has(checkpoint):
    """The Hub checks every file, even those that a local load never opens."""
    folder, *_ = checkpoint
    files = list(folder.glob("*.py"))
    outside = set()
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    optional = [node.body[0] for node in nodes if isinstance(node, ast.Try)]
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.level:
            assert folder / f"{node.module}.py" in files
        elif isinstance(node, ast.Import | ast.ImportFrom) and node not in optional:
            outside.add((getattr(node, "module", None) or node.names[0].name).partition(".")[0])
    assert outside - sys.stdlib_module_names == COMES_WITH_TRANSFORMERS


def test_file_names_are_unique_since_they_are_saved_flat():
    packages = "frame_parsing", "processors", "modeling_*"
    names = Counter(file.name for package in packages for file in ROOT.glob(f"{package}/**/*.py"))
    assert [name for name, count in names.items() if count > 1] == ["__init__.py"]
