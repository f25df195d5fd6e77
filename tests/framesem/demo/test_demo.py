"""The demo in headless Chromium, on tiny models."""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

import tiny
from framesem.hub.space import write_space

CHROMIUM = shutil.which("chromium")
MARKUP = '<img src=x onerror="document.title=1"> <b>bold</b> {{7*7}} ${7*7}'
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")]


@contextmanager
def opened(*command, **options):
    """The page that a command serves. The browser may reach nothing else."""
    environment = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONPATH": ""}
    arguments = [sys.executable, *map(str, command)]
    with subprocess.Popen(arguments, env=environment, stdout=-1, text=True, **options) as server:
        try:
            url = next(found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
                page.route(lambda address: not address.startswith(url), lambda route: route.abort())
                page.goto(url)
                expect.set_options(timeout=60_000)
                yield page
        finally:
            server.kill()


@pytest.fixture(scope="module")
def page(tiny_folders, matcher, tmp_path_factory):
    tiny.save_classifier(embedder := tmp_path_factory.mktemp("embedder"))
    models = (f"--model={folder}" for folder in [*tiny_folders.values(), f"dedupe={matcher}"])
    with opened("-m", "framesem", "demo", *models, "--embedding-model", embedder) as page:
        yield page


def ask(page, tab, boxes):
    page.get_by_role("tab", name=tab).click()
    for label, text in boxes.items():
        page.get_by_role("textbox", name=re.compile(f"^{label}")).fill(text)
    page.get_by_role("button", name=tab, exact=True).click()
    return page.locator(f"#{tab.lower()}-result")


@pytest.mark.parametrize(
    ("tab", "boxes", "shown"),
    [
        ("Parse", {"Text": f"They chose {MARKUP}"}, "onerror"),
        ("Match", {"First text": "They chose cake.", "Second text": MARKUP}, "maybe"),
        (
            "Answer",
            {"Passage": f"We ran {MARKUP}", "Question": "We ran?", "Options": "<b>a</b>\n\n{{7*7}}"},
            "<b>a</b>",
        ),
    ],
)
def test_each_tab_answers_and_markup_stays_text(page, tab, boxes, shown):
    result = ask(page, tab, boxes)
    expect(result).to_contain_text(shown)
    assert result.locator(".framesem-word").count() and not result.locator("img, b").count()
    assert page.title() == "framesem"
    if tab == "Answer":
        expect(result.locator(".scores")).to_contain_text("{{7*7}}")


def test_a_setting_reaches_the_job_and_does_not_repeat_a_box(page):
    page.get_by_role("tab", name="Events").click()
    page.get_by_role("button", name="Settings").click()
    expect(ask(page, "Events", {"Text": "We ran.", "Frame": "Chosing"})).to_contain_text("mean Choosing")
    expect(page.get_by_role("textbox", name=re.compile("^Date"))).to_have_count(1)


def test_a_paste_of_two_megabytes_gets_its_boxs_message(page):
    expect(ask(page, "Parse", {"Text": "a" * 2**21})).to_contain_text("this page takes 2,000 characters")


def test_the_last_text_that_was_sent_is_the_one_whose_result_stands(page):
    ask(page, "Parse", {"Text": "They chose cake. " * 100})
    result = ask(page, "Parse", {"Text": "We ran home."})
    expect(result).to_contain_text("home")
    assert "cake" not in result.inner_text()


def test_a_tap_shows_a_definition(page):
    result = ask(page, "Match", {"First text": "They chose cake.", "Second text": "We chose cake."})
    (name := result.locator("abbr").first).click()
    expect(page.locator("#definition")).to_have_text(name.get_attribute("title"))


def test_another_host_name_is_refused(page):
    assert page.request.get(page.url, headers={"Host": "rebound.example"}).status == 400


def test_copies_are_one_group(page):
    expect(ask(page, "Dedupe", {"Texts": "We ran.\nwe  ran."})).to_contain_text("Texts: 2; groups: 1")
    expect(ask(page, "Dedupe", {"Texts": "We ran."})).to_contain_text("Give from 2 to 50 texts")


def test_bad_input_is_explained(page):
    expect(ask(page, "Parse", {"Text": " "})).to_contain_text("The text is empty.")
    expect(ask(page, "Parse", {"Text": "a" * 2001})).to_contain_text("this page takes 2,000")
    boxes = {"Passage": "We ran.", "Question": "How?", "Options": "one"}
    expect(ask(page, "Answer", boxes)).to_contain_text("Give from 2 to 26 options")


def test_a_phone_shows_every_tab_and_the_page_does_not_scroll_sideways(page):
    desktop = page.viewport_size
    page.set_viewport_size({"width": 360, "height": 740})
    expect(ask(page, "Match", {"First text": "We ran.", "Second text": "We ran home."})).to_contain_text("home")
    expect(page.get_by_role("tab")).to_have_text(["Parse", "Events", "Match", "Check", "Dedupe", "Answer"])
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("#match-result .scores")).to_be_in_viewport()
    page.set_viewport_size(desktop)


def test_a_large_request_is_refused(page):
    assert page.request.post(f"{page.url}gradio_api/call/parse", data={"data": ["a" * 2**20]}).status == 413


def test_a_space_serves_the_same_page_and_its_examples_run(tiny_folders, tmp_path):
    write_space(str(tiny_folders["text-classification"]), tmp_path, "me/demo")
    with (tmp_path / "framesem/demo/page.py").open("a") as copy:
        copy.write("open('ran', 'w').close()\n")
    # One browser at a time can be driven from a thread.
    with ThreadPoolExecutor() as other_thread:
        other_thread.submit(click_an_example, tmp_path).result()
    assert (tmp_path / "ran").exists(), "the Space ran its own copy of framesem"


def click_an_example(space):
    with opened("app.py", cwd=space) as page:
        page.get_by_role("tab", name="Match").click()
        page.get_by_text("The other way").click()
        expect(page.locator("#match-result .scores")).to_contain_text("maybe")
