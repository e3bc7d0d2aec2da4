"""Static props, and the entities that show a studio model."""

from levelport.games.source.props.adding import add_props

__all__ = ["add_props"]
