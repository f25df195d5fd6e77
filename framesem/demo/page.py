"""The demo's layout, in Gradio."""

from functools import partial
from html import escape
from pkgutil import resolve_name
from typing import Any

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from framesem.demo.tabs import Tab
from framesem.models.table import TASKS
from framesem.serving.models import Models
from modeling_frames.errors import InputError

_WAITING_REQUESTS = 32
_LARGEST_REQUEST = 2**20
# Gradio's margins would leave a drawing three quarters of a phone's width.
_STYLE = """
.app { max-width: 1100px !important; padding: 1em min(3vw, 2em) !important }
.html-container, [role=tabpanel] { padding-inline: 0 !important }
[role=tab] { padding-inline: min(1.5vw, 1em) !important }
"""


def build_page(models: Models, jobs: list[str] | None = None) -> gr.Blocks:
    """Build a page with a tab for each of these jobs; by default, for all."""
    with gr.Blocks(title="framesem", analytics_enabled=False, fill_width=True) as page:
        gr.Markdown("# framesem\nWho did what to whom, in English text. A model takes a moment to load at first.")
        with gr.Tabs(overflow_behavior="wrap"):
            for task in TASKS.values():
                for tab in resolve_name(task.demo_tabs):
                    if jobs is None or tab.answer.__name__ in jobs:
                        _add_tab(tab, models)
    return page.queue(max_size=_WAITING_REQUESTS)


def launch(page: gr.Blocks, **options: Any) -> None:
    # Gradio's own fonts would come from another host.
    theme = gr.themes.Default(font=[gr.themes.Font("system-ui")], font_mono=[gr.themes.Font("monospace")])
    limit = Middleware(RequestBodyLimitMiddleware, max_body_size=_LARGEST_REQUEST)
    page.launch(
        theme=theme, css=_STYLE, max_file_size=1, footer_links=[], app_kwargs={"middleware": [limit]}, **options
    )


def _add_tab(tab: Tab, models: Models) -> None:
    def respond(*texts: str) -> str:
        try:
            return tab.answer(models.get(name), *texts)
        except (InputError, OSError) as error:
            return f'<p role="alert" style="color:#c2410c">{escape(str(error))}</p>'

    name = tab.answer.__name__
    new_box = partial(gr.Textbox, min_width=300, render=False)
    rows = [[new_box(label=label, lines=lines) for label, lines in row.items()] for row in tab.boxes]
    boxes = [box for row in rows for box in row]
    with gr.Tab(name.title()):
        gr.HTML(f"{escape(tab.answer.__doc__ or '')} The model is <code>{escape(models.name(name))}</code>.")
        # They come first, so that neither the spinner nor a long result gets in their way.
        examples = gr.Examples(list(tab.examples.values()), boxes, example_labels=list(tab.examples))
        for row in rows:
            with gr.Row():
                for box in row:
                    box.render()
        button, result = gr.Button(name.title(), variant="primary"), gr.HTML(elem_id=f"{name}-result", min_height=120)
        triggers = [button.click, *(box.submit for box in boxes)]
        gr.on(triggers, respond, boxes, result, api_name=name, scroll_to_output=True)
        examples.load_input_event.then(respond, boxes, result, api_visibility="private", scroll_to_output=True)
