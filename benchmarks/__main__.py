"""Runs the sections that are named, and prints each one's table as Markdown."""

import platform
from pathlib import Path

import click
from threadpoolctl import threadpool_limits

from . import (
    accuracy,
    adapting,
    guard,
    interfaces,
    paper_speed,
    paper_tables,
    peers,
    segments,
    webassembly,
    wide,
)

SECTIONS = {
    "peers": peers.run,
    "interfaces": interfaces.run,
    "training": interfaces.run_training,
    "paper-speed": paper_speed.run,
    "wide": wide.run,
    "webassembly": webassembly.run,
    "accuracy": accuracy.run,
    "adapting": adapting.run,
    "untuned": accuracy.run_untuned,
    "guard": guard.run,
    "segments": segments.run,
    "chifu": paper_tables.run_chifu,
    "lichouri": paper_tables.run_lichouri,
    "lichouri-msa": paper_tables.run_lichouri_msa,
}


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
def main(corpora: Path, sections: tuple[str, ...]) -> None:
    """Measure on the corpora in CORPORA. With no section named, `peers` runs."""
    click.echo(f"Python {platform.python_version()} on {platform.machine()}\n")
    with threadpool_limits(1):
        for section in sections or ["peers"]:
            SECTIONS[section](corpora)


if __name__ == "__main__":
    main()
