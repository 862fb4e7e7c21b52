"""Writes cli.md from the real help: `python docs/generate_cli.py`"""

from pathlib import Path

import click

from dialect_onnx.cli import main


def page() -> str:
    root = click.Context(main, info_name="dialect-onnx", terminal_width=96, **main.context_settings)
    parts = [
        "# Command line",
        "Generated from `--help` by `python docs/generate_cli.py`. "
        "[Files](files.md) gives the rules for input and output.",
        f"```text\n{root.get_help()}\n```",
    ]
    for name, command in main.commands.items():
        text = click.Context(command, root, name).get_help()
        parts += [f"## {name}", f"```text\n{text}\n```"]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("cli.md").write_text(page(), "utf-8")
