"""Folders of format version 1, described as today's. No answer to plain text changes."""

from typing import Any

from .manifest import Manifest
from .pipeline import GuardSettings

# Its guard judged only whole texts: it had no cap, left no word out and knew of no mixed text.
_NEVER = 2**40
_GUARD = GuardSettings(
    script_share=4,
    cap=_NEVER,
    leaves_out=False,
    foreign=-_NEVER,
    allowance=0,
    enough=_NEVER,
    outweighed=1,
)


def current_pipeline(manifest: Manifest) -> dict[str, Any]:
    pipeline = dict(manifest["pipeline"])
    if manifest["format_version"] == 1:
        if old := pipeline.get("lexicon"):
            folding = "style" if old["style"] else "letters"
            pipeline["lexicon"] = {"rows": old["rows"], "folding": folding, "repeats": True}
        pipeline["guard"] = _GUARD._asdict() if pipeline["guard"] else None
    return pipeline
