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
@click.option("--actors", is_flag=True, help="List each entity with its position and rotation.")
@command.json_option
def info(inputs: tuple[Path, ...], map_name: str | None, top: int, actors: bool, as_json: bool) -> None:
    """Say what maps hold. With --json, one line for each map."""
    from levelport.cli.documents import info_line

    problems = Problems()
    for facts in levelport.info(inputs, map_name=map_name, actors=actors, on_error=problems):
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
        if key == "placed":
            lines += map(_actor_line, value)
        elif isinstance(value, dict):
            lines.append(f"{label}{len(value):,}")
            lines += [f"    {count:>7,}  {name}" for name, count in list(value.items())[:top]]
        elif isinstance(value, list):
            lines.append(label + (", ".join(map(str, value)) or "none"))
        elif key != "file":
            lines.append(f"{label}{value:,}" if type(value) is int else f"{label}{value}")
    return [printable(line) for line in lines]


def _actor_line(actor: dict[str, Any]) -> str:
    position, rotation = (", ".join(f"{number:g}" for number in actor[key]) for key in ("position", "rotation"))
    return f"  {actor['id']:<24} {actor['class']:<24} at ({position}) turned ({rotation}) {actor['name']}".rstrip()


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
