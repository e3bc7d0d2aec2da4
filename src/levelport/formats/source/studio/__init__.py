"""Studio models of versions 44 to 49. One model is several files: `.mdl`, `.vvd`, `.vtx` and perhaps `.phy`."""

from levelport.formats.source.studio.mdl import Mdl, read_mdl
from levelport.formats.source.studio.model import Geometry, Studio, read_studio
from levelport.formats.source.studio.phy import Convex, read_phy

__all__ = ["Convex", "Geometry", "Mdl", "Studio", "read_mdl", "read_phy", "read_studio"]
