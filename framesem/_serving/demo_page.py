"""The demo's layout, in Gradio."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from framesem._hub.widget import PAIRS, QUESTIONS, TEXTS
from framesem._serving.demo_answers import Answers
from modeling_frames.errors import InputError

_WAITING_REQUESTS = 32
_LARGEST_REQUEST = 2**20


def build_page(models: Sequence[str] = (), device: Any = None) -> gr.Blocks:
    answers = Answers(models, device)
    with gr.Blocks(title="framesem", analytics_enabled=False) as page:
        gr.Markdown("# framesem\nWho did what to whom, in English text. A model takes a moment to load at first.")
        with gr.Tab("Parse"):
            _form(answers.parse, [gr.Textbox(label="Text", lines=2)], [[text] for text in TEXTS])
        with gr.Tab("Match"):
            with gr.Row():
                pair = [gr.Textbox(label="First text"), gr.Textbox(label="Second text")]
            _form(answers.match, pair, [list(example.values()) for example in PAIRS])
        with gr.Tab("Answer"):
            passage = gr.Textbox(label="Passage", lines=3)
            with gr.Row():
                asked = [gr.Textbox(label="Question"), gr.Textbox(label="Options, one on each line", lines=3)]
            examples = [[row["passage"], row["question"], "\n".join(row["choices"])] for row in QUESTIONS]
            _form(answers.answer, [passage, *asked], examples)
    return page.queue(max_size=_WAITING_REQUESTS)


def launch(page: gr.Blocks, **options: Any) -> None:
    # Gradio's own fonts would come from another host.
    theme = gr.themes.Default(font=[gr.themes.Font("system-ui")], font_mono=[gr.themes.Font("monospace")])
    limit = Middleware(RequestBodyLimitMiddleware, max_body_size=_LARGEST_REQUEST)
    page.launch(theme=theme, max_file_size=1, footer_links=[], app_kwargs={"middleware": [limit]}, **options)


def _form(answer: Callable[..., str], boxes: list[gr.Textbox], examples: list[list[Any]]) -> None:
    def respond(*texts: str) -> str:
        try:
            return answer(*texts)
        except InputError as error:
            return f'<p role="alert" style="color:#c2410c">{escape(str(error))}</p>'

    name = answer.__name__
    button, result = gr.Button(name.title(), variant="primary"), gr.HTML(elem_id=f"{name}-result", min_height=60)
    gr.on([button.click, *(box.submit for box in boxes)], respond, boxes, result, api_name=name)
    gr.Examples(examples, boxes, result, respond, run_on_click=True, cache_examples=False)
