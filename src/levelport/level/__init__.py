"""The neutral model of a level: plain typed data, with bulk data in numpy arrays."""

from levelport.level.entities import Entity, Light, LightKind, Link, Placement, Property
from levelport.level.geometry import Brushes, Collider, ColliderKind, Hulls, Instance, Mesh, Surface
from levelport.level.materials import Blend, Material, Texture
from levelport.level.model import Environment, Level, Player, Provenance
from levelport.level.space import IDENTITY, Colour, Space, Transform, Vector3

__all__ = [
    "IDENTITY",
    "Blend",
    "Brushes",
    "Collider",
    "ColliderKind",
    "Colour",
    "Entity",
    "Environment",
    "Hulls",
    "Instance",
    "Level",
    "Light",
    "LightKind",
    "Link",
    "Material",
    "Mesh",
    "Placement",
    "Player",
    "Property",
    "Provenance",
    "Space",
    "Surface",
    "Texture",
    "Transform",
    "Vector3",
]
