"""The commands that run Godot: `view`, `check` and `shot`."""

import re
import sys
from pathlib import Path
from typing import Any

import click

import levelport
from levelport.cli import command
from levelport.cli.command import PROBLEM, checked, say, say_json
from levelport.core.errors import LevelportError

_MESSAGES_SHOWN = 5


def _size(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"([1-9]\d{0,4})[xX]([1-9]\d{0,4})", text)
    if not size:
        raise LevelportError(f"write it as WIDTHxHEIGHT, such as 1920x1080, not {text}")
    return int(size[1]), int(size[2])


_source_argument = click.argument("source", metavar="INPUT", type=command.PATH)
_camera_option = click.option(
    "--camera",
    metavar="X,Y,Z[,YAW[,PITCH]]",
    callback=checked(lambda text: levelport.Camera.parse(text)),
    help="In metres and degrees, as the viewer shows them.",
)


@click.command()
@_source_argument
@command.map_option
@command.reading_options
@_camera_option
@click.option("--fly", is_flag=True, help="Start flying.")
@command.godot_option
def view(source: Path, **options: Any) -> None:
    """Walk through a map or a converted project."""
    if status := levelport.view(source, **options):
        raise LevelportError(f"Godot ended with the status {status}")


@click.command()
@click.argument("project", metavar="DIR", type=command.PATH)
@command.godot_option
@command.json_option
def check(project: Path, godot: Path | None, as_json: bool) -> None:
    """Load a converted project in Godot and report."""
    import msgspec

    from levelport.cli.documents import CHECK, Check
    from levelport.core.text import counted

    result = levelport.check(project, godot=godot)
    if as_json:
        say_json(CHECK.encode(msgspec.convert(result, Check, from_attributes=True)))
    else:
        for level in result.levels:
            say(f"{'ok' if level.ok else 'FAILED'}  {level.scene}")
            if level.loaded:
                shapes, entities = (
                    counted(level.shapes, "collision shape"),
                    counted(level.entities, "entity", "entities"),
                )
                say(f"  {counted(level.triangles, 'triangle')}, {shapes}, {entities}")
                say(f"  {counted(level.starts, 'player start')}, {level.starts_with_floor} with a floor")
            messages = [*(f"error: {text}" for text in level.errors), *(f"warning: {text}" for text in level.warnings)]
            for message in messages[:_MESSAGES_SHOWN]:
                say(f"  {message}")
            if len(messages) > _MESSAGES_SHOWN:
                say(f"  and {len(messages) - _MESSAGES_SHOWN} more; --json lists them all")
    if not result.ok:
        sys.exit(PROBLEM)


@click.command()
@_source_argument
@click.option("-o", "--output", metavar="PNG", required=True, type=command.PATH)
@command.map_option
@command.reading_options
@_camera_option
@click.option("--start", metavar="N", type=click.IntRange(0), default=0, help="Which player start, counted from 0.")
@click.option("--size", metavar="WxH", default="1280x720", show_default=True, callback=checked(_size))
@click.option("--renderer", type=click.Choice(["compatibility", "forward_plus"]), default="compatibility")
@command.godot_option
@command.json_option
def shot(source: Path, output: Path, as_json: bool, **options: Any) -> None:
    """Save a frame of a map or a converted project."""
    from levelport.cli.documents import SHOT, Shot

    camera = levelport.shot(source, output, **options)
    if as_json:
        say_json(SHOT.encode(Shot(str(output), str(camera))))
    else:
        say(f"{output}  --camera={camera}")
