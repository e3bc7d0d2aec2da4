"""The commands that only look: `info` and `doctor`."""

from pathlib import Path
from typing import Any

import click

import levelport
from levelport.cli import command
from levelport.cli.command import Problems, say, say_json


@click.command()
@command.inputs_argument
@command.map_option
@click.option("--top", metavar="N", type=click.IntRange(0), default=10, help="List the N most frequent classes.")
@command.json_option
def info(inputs: tuple[Path, ...], map_name: str | None, top: int, as_json: bool) -> None:
    """Say what maps hold. With --json, one line for each map."""
    from levelport.cli.documents import info_line

    problems = Problems()
    for facts in levelport.info(inputs, map_name=map_name, on_error=problems):
        if as_json:
            say_json(info_line(facts))
        else:
            say("\n".join(_fact_lines(facts, top)))
    problems.exit()


def _fact_lines(facts: dict[str, Any], top: int) -> list[str]:
    from levelport.core.text import printable

    lines = [facts["file"]]
    for key, value in facts.items():
        label = f"  {key.replace('_', ' '):<17}"
        if isinstance(value, dict):
            lines.append(f"{label}{len(value):,}")
            lines += [f"    {count:>7,}  {name}" for name, count in list(value.items())[:top]]
        elif isinstance(value, list):
            lines.append(label + (", ".join(map(str, value)) or "none"))
        elif key != "file":
            lines.append(f"{label}{value:,}" if type(value) is int else f"{label}{value}")
    return [printable(line) for line in lines]


@click.command()
@command.godot_option
@command.json_option
def doctor(godot: Path | None, as_json: bool) -> None:
    """Say what is installed and what is missing."""
    from levelport.api.diagnosis import diagnose
    from levelport.cli.documents import DIAGNOSIS, Diagnosis, Finding

    findings = [Finding(*finding) for finding in diagnose(godot)]
    if as_json:
        say_json(DIAGNOSIS.encode(Diagnosis(findings)))
    else:
        for finding in findings:
            say(f"{'ok' if finding.found else 'missing':<9}{finding.name:<12}{finding.detail}")
