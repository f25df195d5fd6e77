"""A route as OpenAPI describes it. The handler checks requests, so FastAPI has no classes to take this from."""

from collections.abc import Mapping
from typing import Any

from framesem.hub.handler import MOST_INPUTS
from framesem.serving.routes import Route

_TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean", "list": "array", "dict": "object"}
_REFUSALS = {
    400: "The request is wrong. The error says why, and shows one that works.",
    408: "The body took too long to arrive.",
    413: "The body is too large.",
    415: "The content type is not application/json.",
    500: "The model failed, or could not be loaded.",
    503: "This route's queue is full. Try again after Retry-After seconds.",
}


def described(route: Route) -> dict[str, Any]:
    """The arguments of `FastAPI.post`."""
    shapes = list(map(_like, route.shapes))
    inputs = {"anyOf": [*shapes, _list({"anyOf": shapes}) | {"minItems": 1, "maxItems": MOST_INPUTS}]}
    kinds, about = route.form["parameters"], {name: about for name, (_, about) in route.parameters.items()}
    parameters = {name: _typed(kinds[name], items={"type": "string"}) | {"description": about[name]} for name in kinds}
    request = _object({"inputs": inputs, "parameters": _object(parameters) | {"required": []}}) | {
        "required": ["inputs"]
    }
    result = _object({name: _typed(kind.__name__, items={}) for name, kind in route.result.items()})
    error = _json(_object({"error": {"type": "string"}}))
    responses = {200: {"description": "A result for each input, in order.", **_json(_list(result))}}
    table = [f"| `{name}` | {_TYPES[kinds[name]]} | {about[name]} |" for name in kinds]
    example = {"inputs": route.shapes[:1], "parameters": {}}
    return {
        "operation_id": route.name,
        "summary": route.answer.__doc__,
        "description": "\n".join(['| Under "parameters" | Type | What it does |', "|---|---|---|", *table]),
        "tags": ["Jobs"],
        "responses": responses | {status: {"description": why, **error} for status, why in _REFUSALS.items()},
        "openapi_extra": {"requestBody": {"required": True, **_json(request, example=example)}},
    }


def _like(example: Any) -> dict[str, Any]:
    if isinstance(example, dict):
        return _object({name: _like(part) for name, part in example.items()}) | {"additionalProperties": False}
    return _list(_like(example[0])) if isinstance(example, list) else {"type": "string"}


def _typed(kind: str, *, items: dict[str, Any]) -> dict[str, Any]:
    return _list(items) if kind == "list" else {"type": _TYPES[kind]}


def _list(items: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": items}


def _object(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _json(schema: dict[str, Any], **more: Any) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema, **more}}}
