"""The BSP: the rooms that the designer has carved."""

from levelport.core.binary import Span
from levelport.core.errors import FormatError
from levelport.formats.thief.resources import is_drawn, scan_blocks
from levelport.games.thief.meshes import Meshes, check_range
from levelport.level import Instance, Level


def add_world(level: Level, span: Span, meshes: Meshes) -> None:
    """An instance for each block in the bytes of the Level object. The ledger counts triangles as faces."""
    blocks, faces = level.ledger["bsp_blocks"], level.ledger["faces"]

    def lose(error: FormatError) -> None:
        blocks.read += 1
        blocks.fail("it is damaged")
        level.ledger.note("bad-bsp-block", str(error))

    for number, block in enumerate(scan_blocks(span, lose)):
        name, render = f"bsp_{number}", block.render
        try:
            check_range(render, f"{span.file}: the BSP block at {block.offset:#x}")
        except FormatError as error:
            lose(error)
            continue
        blocks.read += 1
        blocks.converted += 1
        for section in render.sections:
            count = section.index_count // 3
            faces.read += count
            if is_drawn(section.name):
                faces.converted += count
            else:
                faces.omit("the game does not draw it", count)
        mesh = meshes.add_mesh(name, render, [section.name for section in render.sections])
        level.instances.append(Instance(name, mesh, meshes.add_collider(render)))
