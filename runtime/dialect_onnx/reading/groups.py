"""The file of `evaluate --groups`: which labels roll up into which group."""

import json
from itertools import chain

from .columns import LABEL_NAMES, Column
from .labelled import label_key
from .sources import Source
from .tables import read_table


def read_groups(source: Source) -> dict[str, str]:
    """A table of a label and its group, or JSON of `{label: group}` or `{group: [labels]}`."""
    groups: dict[str, str] = {}
    for label, group in (
        _json_pairs(source) if source.name.lower().endswith(".json") else _table_pairs(source)
    ):
        if not label.strip():
            continue
        if not group.strip() or groups.setdefault(label_key(label), group.strip()) != group.strip():
            raise source.error(f"'{label}' needs exactly one group")
    return groups


def _table_pairs(source: Source) -> list[tuple[str, str]]:
    columns = [Column("two columns", number, LABEL_NAMES) for number in ("1", "2")]
    blocks = read_table(source, columns)
    return list(chain.from_iterable(zip(b.picked[0], b.picked[1], strict=True) for b in blocks))


def _json_pairs(source: Source) -> list[tuple[str, str]]:
    try:
        return [
            (str(label), str(key if isinstance(value, list) else value))
            for key, value in json.loads(source.read()).items()
            for label in (value if isinstance(value, list) else [key])
        ]
    except (ValueError, AttributeError, RecursionError):
        raise source.error("expected a JSON object from labels to groups") from None
