"""The neutral model of a level: plain typed data, with bulk data in numpy arrays."""

from levelport.level.effects import Emitter, Sound, Speaker
from levelport.level.entities import Entity, Light, LightKind, Link, Placement, Property
from levelport.level.gameplay import Mover, Navigation, Pickup, PickupKind, Travel, Volume, VolumeKind
from levelport.level.geometry import Brushes, Collider, ColliderKind, Hulls, Instance, Mesh, Surface
from levelport.level.materials import Blend, Layer, Material, Texture
from levelport.level.model import Level, Player, Provenance
from levelport.level.space import IDENTITY, Colour, Space, Transform, Vector3
from levelport.level.surroundings import Environment, Fog, Sky, Zone, Zones

__all__ = [
    "IDENTITY",
    "Blend",
    "Brushes",
    "Collider",
    "ColliderKind",
    "Colour",
    "Emitter",
    "Entity",
    "Environment",
    "Fog",
    "Hulls",
    "Instance",
    "Layer",
    "Level",
    "Light",
    "LightKind",
    "Link",
    "Material",
    "Mesh",
    "Mover",
    "Navigation",
    "Pickup",
    "PickupKind",
    "Placement",
    "Player",
    "Property",
    "Provenance",
    "Sky",
    "Sound",
    "Space",
    "Speaker",
    "Surface",
    "Texture",
    "Transform",
    "Travel",
    "Vector3",
    "Volume",
    "VolumeKind",
    "Zone",
    "Zones",
]
