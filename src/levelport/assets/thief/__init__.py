"""Finding Thief: Deadly Shadows, and the files and resources that its maps use."""

from levelport.assets.thief.finding import find_install, is_install
from levelport.assets.thief.game_files import GameFiles
from levelport.assets.thief.layers import GameFile
from levelport.assets.thief.level_resources import Found, LevelResources
from levelport.assets.thief.surveying import Survey, survey

__all__ = ["Found", "GameFile", "GameFiles", "LevelResources", "Survey", "find_install", "is_install", "survey"]
