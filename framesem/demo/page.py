"""The demo's layout, in Gradio: a tab for each job, with a control for each of its options."""

from collections.abc import Iterable
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import gradio as gr
from pydantic.fields import FieldInfo
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from framesem.demo.tabs import MOST_CHARACTERS, tab_for
from framesem.jobs.job import AnyJob
from framesem.models.bundled import is_bundled
from framesem.serving.hosts import HostCheck
from modeling_frames.errors import InputError

_WAITING_REQUESTS = 32
_LARGEST_REQUEST = 2**20
_STYLE, _SCRIPT = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
# A paste far past every limit is cut in the browser, so that it gets its box's message and not a failed request.
_CUT_LONG_TEXTS = f"(...values) => values.map(v => typeof v === 'string' ? v.slice(0, {2 * MOST_CHARACTERS + 2}) : v)"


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
    page.launch(
        theme=theme,
        css=_STYLE,
        head=f"<script>{_SCRIPT}</script>",
        max_file_size=1,
        footer_links=[],
        app_kwargs=app,
        **options,
    )


def launch_locally(page: gr.Blocks, port: int | None) -> None:
    launch(page, Middleware(HostCheck), server_name="127.0.0.1", server_port=port, share=False)


def _add_tab(job: AnyJob) -> None:
    tab = tab_for(job)
    # An option that is also a field of the input, as a text's date is, has its box already.
    keys = {box.key for row in tab.rows for box in row}
    fields = {name: field for name, field in job.options_type.model_fields.items() if name not in keys}
    defaults = dict(job.options_type(**tab.options))
    others = [name for name in tab.other_models if is_bundled(name) and name != job.model_name]
    jobs = {job.model_name: job} | {name: type(job)(name, job.loader) for name in others}
    new_box = partial(gr.Textbox, min_width=300, render=False)
    rows = [[new_box(label=box.label, lines=box.lines) for box in row] for row in tab.rows]
    boxes = [box for row in rows for box in row]
    controls = [_control(name, field, defaults[name]) for name, field in fields.items()]
    model = gr.Radio(list(jobs), value=job.model_name, label="Model", visible=len(jobs) > 1, render=False)

    def respond(*values: Any) -> str:
        settings = dict(zip([*fields, "model"], values[len(boxes) :], strict=False))
        chosen = jobs[settings.pop("model", job.model_name)]
        try:
            item = tab.input_of(values[: len(boxes)])
            options = tab.options | {name: value for name, value in settings.items() if value != ""}
            return tab.show(chosen, item, chosen(item, **options))
        except (InputError, OSError) as error:
            return f'<p role="alert">{escape(str(error).removeprefix("Input 1: "))}</p>'

    with gr.Tab(job.name.title()):
        named = f" The model is <code>{escape(job.model_name)}</code>." * (len(jobs) == 1)
        gr.HTML(escape(job.__doc__ or "") + named)
        # They come first, so that neither the spinner nor a long result gets in their way.
        examples = gr.Examples(list(tab.examples.values()), boxes, example_labels=list(tab.examples))
        for row in rows:
            with gr.Row():
                for box in row:
                    box.render()
        model.render()
        with gr.Accordion("Settings", open=False, visible=bool(controls)), gr.Row():
            for control in controls:
                control.render()
        button = gr.Button(job.name.title(), variant="primary")
        result = gr.HTML(elem_id=f"{job.name}-result", elem_classes="result", min_height=120)

    # By default, Gradio drops a click that comes during a run, and the old result stands under the new text.
    wiring = {"inputs": [*boxes, *controls, model], "outputs": result, "trigger_mode": "multiple"}
    # One queue for both ways to start a run keeps their results in order.
    wiring |= {"js": _CUT_LONG_TEXTS, "concurrency_id": job.name}
    triggers = [button.click, model.input, *(box.submit for box in boxes)]
    typed = gr.on(triggers, respond, api_name=job.name, **wiring)
    for run in (typed, examples.load_input_event.then(respond, api_visibility="private", **wiring)):
        run.then(None, js=f"() => showResult('{job.name}-result')")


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
