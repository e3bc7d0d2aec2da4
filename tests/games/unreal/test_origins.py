"""Where a map's assets came from, and what is left for stand-ins."""

import shutil

import levelport
from levelport.core.ledger import Origin


def origins(level, kind):
    return {answer.origin for answer in level.ledger.assets[kind].values()}


def test_packages_beside_a_map_are_packed_and_those_of_a_found_game_are_the_games(corpus, tmp_path, monkeypatch):
    source = corpus / "unreal/complex_movers"
    assert origins(levelport.load(source), "models") == {Origin.PACKED}

    game, download = tmp_path / "games/UT2004", tmp_path / "downloads/new"
    shutil.copytree(source, game, ignore=shutil.ignore_patterns("Maps"), copy_function=shutil.copyfile)
    game.chmod(0o755)
    (game / "System").mkdir()
    for name in ("UT2004.exe", "XGame.u", "Onslaught.u", "Engine.u"):
        (game / "System" / name).touch()
    download.mkdir(parents=True)
    shutil.copyfile(source / "Maps/EM_ComplexMovers.unr", download / "DM-Movers.ut2")

    alone = levelport.load(download / "DM-Movers.ut2", stand_ins=False)
    assert origins(alone, "models") == {Origin.MISSING}
    assert len(alone.missing_models) == alone.ledger["props"].read == 8
    cubes = [model.light for model in alone.missing_models if model.light is not None]  # one mover is inside the floor
    assert [cube[2].min() > cube[3].max() > 0 for cube in cubes] == [True] * 7

    monkeypatch.setenv("LEVELPORT_GAMES", str(game.parent))
    level = levelport.load(download / "DM-Movers.ut2")
    assert (origins(level, "models"), level.missing_models) == ({Origin.GAME}, [])
    assert [note.subject for note in level.ledger.notes if note.code == "game"] == ["UT2004"]
