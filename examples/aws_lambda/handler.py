"""An AWS Lambda handler for `{"text": "..."}` or `{"texts": [...]}`, direct or by API Gateway."""

import base64
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import dialect_onnx

# build_zip.py lists the models that it packed. The first is the default; all load once.
_PACKED = Path(__file__).with_name("models.json")
_MODELS = {
    name: dialect_onnx.load(place if name == place else _PACKED.parent / place)
    for name, place in json.loads(_PACKED.read_text()).items()
}
_MOST_BYTES = 6 * 10**6  # Lambda's quota for a response is a little above this
_MOST_TEXTS = 10_000


class _TooLargeError(ValueError):
    """The answer would not fit in a response."""


def handler(event: Any, context: object) -> dict[str, Any]:
    through_gateway = isinstance(event, dict) and ("body" in event or "requestContext" in event)
    try:
        answer = _classify(_body(event) if through_gateway else event)
        response = _response(200, answer) if through_gateway else answer
        if len(json.dumps(response)) > _MOST_BYTES:
            raise _TooLargeError("the answer is over Lambda's 6 MB; send fewer texts")
    except (ValueError, RecursionError, dialect_onnx.DialectError) as error:
        return _response(413 if isinstance(error, _TooLargeError) else 400, {"error": str(error)})
    return response


def _body(event: dict[str, Any]) -> Any:
    if not isinstance(body := event.get("body"), str):
        raise ValueError("the request has no body")
    return json.loads(base64.b64decode(body) if event.get("isBase64Encoded") else body)


def _classify(request: Any) -> dict[str, Any]:
    settings = request if isinstance(request, dict) else {}
    name, minimum = settings.get("model", next(iter(_MODELS))), settings.get("min_confidence", 0)
    if name not in list(_MODELS):
        raise ValueError(f"the models are {', '.join(_MODELS)}")
    if type(minimum) not in (int, float):
        raise ValueError("min_confidence must be a number from 0 to 1")
    match request:
        case {"text": str(text)}:
            return asdict(_MODELS[name].classify(text, min_confidence=minimum))
        case {"texts": list(texts)} if len(texts) > _MOST_TEXTS:
            raise _TooLargeError(f"send at most {_MOST_TEXTS:,} texts at once")
        case {"texts": list(texts)} if all(isinstance(text, str) for text in texts):
            predictions = _MODELS[name].classify_many(texts, min_confidence=minimum)
            return {"predictions": list(map(asdict, predictions))}
    raise ValueError('send {"text": "..."} or {"texts": ["...", "..."]}')


def _response(status: int, body: dict[str, Any]) -> dict[str, Any]:
    headers = {"Content-Type": "application/json"}
    return {"statusCode": status, "headers": headers, "body": json.dumps(body)}
