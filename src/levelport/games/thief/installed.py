"""The installed game: its maps by name, and a survey of its folder."""

from pathlib import Path

from levelport.assets.thief import GameFiles, Survey, is_install
from levelport.assets.thief import survey as survey_install
from levelport.games.abilities import Install
from levelport.games.game import LoadOptions


def installs(options: LoadOptions) -> list[Install]:
    game = GameFiles(options.game_dirs, find_games=options.find_games)
    return [Install(game.install, [file.path for file in game.maps() if file.path], game.missing_install)]


def survey(folder: Path) -> Survey | None:
    return survey_install(folder) if is_install(folder) else None
