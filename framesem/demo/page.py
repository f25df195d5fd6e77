"""The demo's layout, in Gradio: a tab for each job, with a control for each of its options."""

from collections.abc import Iterable
from html import escape
from typing import Any

import gradio as gr
from pydantic.fields import FieldInfo
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from framesem.demo.tabs import tab_for
from framesem.jobs.job import AnyJob
from framesem.serving.hosts import HostCheck
from modeling_frames.errors import InputError

_WAITING_REQUESTS = 32
_LARGEST_REQUEST = 2**20
# Gradio's margins would leave a drawing three quarters of a phone's width.
_STYLE = """
.app { max-width: 1100px !important; padding: 1em min(3vw, 2em) !important }
.html-container, [role=tabpanel] { padding-inline: 0 !important }
[role=tab] { padding-inline: min(1.5vw, 1em) !important }
"""


def build_page(jobs: Iterable[AnyJob]) -> gr.Blocks:
    with gr.Blocks(title="framesem", analytics_enabled=False, fill_width=True) as page:
        gr.Markdown("# framesem\nWho did what to whom, in English text. A model takes a moment to load at first.")
        with gr.Tabs(overflow_behavior="wrap"):
            for job in jobs:
                _add_tab(job)
    return page.queue(max_size=_WAITING_REQUESTS)


def launch(page: gr.Blocks, *middleware: Middleware, **options: Any) -> None:
    # Gradio's own fonts would come from another host.
    theme = gr.themes.Default(font=[gr.themes.Font("system-ui")], font_mono=[gr.themes.Font("monospace")])
    limit = Middleware(RequestBodyLimitMiddleware, max_body_size=_LARGEST_REQUEST)
    app = {"middleware": [*middleware, limit]}
    page.launch(theme=theme, css=_STYLE, max_file_size=1, footer_links=[], app_kwargs=app, **options)


def launch_locally(page: gr.Blocks, port: int | None) -> None:
    launch(page, Middleware(HostCheck), server_name="127.0.0.1", server_port=port, share=False)


def _add_tab(job: AnyJob) -> None:
    tab, fields = tab_for(job), job.options_type.model_fields
    defaults = dict(job.options_type(**tab.options))
    rows = [
        [gr.Textbox(label=box.label, lines=box.lines, min_width=300, render=False) for box in row] for row in tab.rows
    ]
    boxes = [box for row in rows for box in row]
    controls = [_control(name, field, defaults[name]) for name, field in fields.items()]

    def respond(*values: Any) -> str:
        options = {name: value for name, value in zip(fields, values[len(boxes) :], strict=False) if value != ""}
        try:
            item = tab.input_of(values[: len(boxes)])
            return tab.show(job, item, job(item, **tab.options | options))
        except (InputError, OSError) as error:
            message = str(error).removeprefix("Input 1: ")
            return f'<p role="alert" style="color:#e4572e">{escape(message)}</p>'

    with gr.Tab(job.name.title()):
        gr.HTML(f"{escape(job.__doc__ or '')} The model is <code>{escape(job.model_name)}</code>.")
        # They come first, so that neither the spinner nor a long result gets in their way.
        examples = gr.Examples(list(tab.examples.values()), boxes, example_labels=list(tab.examples))
        for row in rows:
            with gr.Row():
                for box in row:
                    box.render()
        with gr.Accordion("Settings", open=False, visible=bool(controls)), gr.Row():
            for control in controls:
                control.render()
        button = gr.Button(job.name.title(), variant="primary")
        result = gr.HTML(elem_id=f"{job.name}-result", min_height=120)
        # By default, Gradio drops a click that comes during a run, and the old result stands under the new text.
        wiring = {
            "inputs": [*boxes, *controls],
            "outputs": result,
            "trigger_mode": "multiple",
            "scroll_to_output": True,
        }
        gr.on([button.click, *(box.submit for box in boxes)], respond, api_name=job.name, **wiring)
        examples.load_input_event.then(respond, api_visibility="private", **wiring)


def _control(name: str, field: FieldInfo, default: object) -> gr.Checkbox | gr.Textbox:
    shared = {
        "label": name.replace("_", " ").capitalize(),
        "info": field.description,
        "min_width": 220,
        "render": False,
    }
    if isinstance(default, bool):
        return gr.Checkbox(default, **shared)
    return gr.Textbox("", placeholder=str(default or ""), **shared)
