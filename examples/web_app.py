"""POST a UTF-8 text, or JSON as `{"text": "..."}`, and get its prediction as JSON.

gunicorn --chdir examples --preload --workers 2 web_app:app
"""

import json
from dataclasses import asdict
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import dialect_onnx

_MAX_BYTES = 2**20

model = dialect_onnx.load()
# `auto` loads each model on first use. Using them before the fork lets the workers share them.
model.classify_many(["a", "ب"])


def app(environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
    status, answer = _answer(environ)
    body = json.dumps(answer).encode()
    start_response(
        status, [("Content-Type", "application/json"), ("Content-Length", str(len(body)))]
    )
    return [body]


def _answer(environ: WSGIEnvironment) -> tuple[str, dict[str, Any]]:
    if environ["REQUEST_METHOD"] != "POST":
        return "405 Method Not Allowed", {"error": "POST the text"}
    body = environ["wsgi.input"].read(_MAX_BYTES + 1)
    if len(body) > _MAX_BYTES:
        return "413 Content Too Large", {"error": f"the limit is {_MAX_BYTES} bytes"}
    try:
        text = body.decode("utf-8-sig")
        if environ.get("CONTENT_TYPE", "").lower().startswith("application/json"):
            text = _text_of(json.loads(text))
    except (ValueError, RecursionError):
        return "400 Bad Request", {"error": 'send UTF-8 text, or JSON as {"text": "..."}'}
    return "200 OK", asdict(model.classify(text))


def _text_of(request: object) -> str:
    match request:
        case {"text": str(text)}:
            return text
    raise ValueError
