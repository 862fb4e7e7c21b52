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


def handler(event: Any, context: object) -> dict[str, Any]:
    through_gateway = isinstance(event, dict) and ("body" in event or "requestContext" in event)
    try:
        answer = _classify(_body(event) if through_gateway else event)
    except (ValueError, RecursionError, dialect_onnx.DialectError) as error:
        return _response(400, {"error": str(error)})
    return _response(200, answer) if through_gateway else answer


def _body(event: dict[str, Any]) -> Any:
    if not isinstance(body := event.get("body"), str):
        raise ValueError("the request has no body")
    return json.loads(base64.b64decode(body) if event.get("isBase64Encoded") else body)


def _classify(request: Any) -> dict[str, Any]:
    name = request.get("model", next(iter(_MODELS))) if isinstance(request, dict) else None
    match request:
        case dict() if name not in list(_MODELS):
            raise ValueError(f"the models are {', '.join(_MODELS)}")
        case {"text": str(text)}:
            return asdict(_MODELS[name].classify(text))
        case {"texts": list(texts)} if all(isinstance(text, str) for text in texts):
            return {"predictions": list(map(asdict, _MODELS[name].classify_many(texts)))}
    raise ValueError('send {"text": "..."} or {"texts": ["...", "..."]}')


def _response(status: int, body: dict[str, Any]) -> dict[str, Any]:
    headers = {"Content-Type": "application/json"}
    return {"statusCode": status, "headers": headers, "body": json.dumps(body)}
