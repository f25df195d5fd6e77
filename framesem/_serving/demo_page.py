"""The demo's layout, in Gradio."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from html import escape
from pkgutil import resolve_name
from typing import Any

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from transformers import Pipeline

from framesem._serving.demo_tabs import Tab
from framesem._tasks.loading import load_pipeline, task_of
from framesem._tasks.table import TASKS
from modeling_frames.errors import InputError

_WAITING_REQUESTS = 32
_LARGEST_REQUEST = 2**20


def build_page(models: Sequence[str] = (), device: str | None = None) -> gr.Blocks:
    """Each of `models` stands in for the bundled one of its task. A model is loaded when it is first asked."""
    names = {task_of(name).model_type: name for name in models}
    with gr.Blocks(title="framesem", analytics_enabled=False) as page:
        gr.Markdown("# framesem\nWho did what to whom, in English text. A model takes a moment to load at first.")
        for task in TASKS.values():
            pipeline = cache(partial(load_pipeline, names.get(task.model_type) or task.bundled[0], device=device))
            for tab in resolve_name(task.demo_tabs):
                _add_tab(tab, pipeline)
    return page.queue(max_size=_WAITING_REQUESTS)


def launch(page: gr.Blocks, **options: Any) -> None:
    # Gradio's own fonts would come from another host.
    theme = gr.themes.Default(font=[gr.themes.Font("system-ui")], font_mono=[gr.themes.Font("monospace")])
    limit = Middleware(RequestBodyLimitMiddleware, max_body_size=_LARGEST_REQUEST)
    page.launch(theme=theme, max_file_size=1, footer_links=[], app_kwargs={"middleware": [limit]}, **options)


def _add_tab(tab: Tab, pipeline: Callable[[], Pipeline]) -> None:
    def respond(*texts: str) -> str:
        try:
            return tab.answer(pipeline(), *texts)
        except InputError as error:
            return f'<p role="alert" style="color:#c2410c">{escape(str(error))}</p>'

    name, boxes = tab.answer.__name__, []
    with gr.Tab(name.title()):
        for row in tab.boxes:
            with gr.Row():
                boxes += [gr.Textbox(label=label, lines=lines) for label, lines in row.items()]
        button, result = gr.Button(name.title(), variant="primary"), gr.HTML(elem_id=f"{name}-result", min_height=60)
        gr.on([button.click, *(box.submit for box in boxes)], respond, boxes, result, api_name=name)
        gr.Examples(list(map(_typed, tab.examples)), boxes, result, respond, run_on_click=True, cache_examples=False)


def _typed(example: str | dict[str, Any]) -> list[str]:
    parts = [example] if isinstance(example, str) else example.values()
    return [part if isinstance(part, str) else "\n".join(part) for part in parts]
