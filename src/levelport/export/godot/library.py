"""The files that levels share, named by their content."""

import hashlib

from levelport.core.text import safe_name

RUNTIME = "res://addons/levelport/runtime"
"""The shaders and scripts that levels use."""

_DIGEST_CHARACTERS = 16
_LONGEST_LABEL = 32  # Windows paths end at 260 characters


class Library:
    """Collects files for `library/`. Equal content is stored once."""

    def __init__(self, prefix: str) -> None:
        self.files: dict[str, bytes] = {}
        """By path within the project."""
        self.folder = f"{prefix}library"

    def add(self, shelf: str, label: str, suffix: str, data: bytes) -> str:
        """The `res://` path of `data`. `label`, such as a material's name, makes the file easier to find."""
        name = hashlib.sha256(data).hexdigest()[:_DIGEST_CHARACTERS]
        if label:
            name = f"{safe_name(label.rpartition('/')[2].lower())[:_LONGEST_LABEL]}-{name}"
        path = f"{self.folder}/{shelf}/{name}{suffix}"
        self.files[path] = data
        return f"res://{path}"

    def add_beside(self, resource: str, suffix: str, data: bytes) -> None:
        self.files[resource.removeprefix("res://") + suffix] = data
