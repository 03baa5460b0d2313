"""`place` finds where a rig's board fits best, and writes that into the rig or a copy."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from controller.api import GameLike, RigLike, game_for, rig_and_game_of
from controller.calibration.saved_readings import SavedReadings
from controller.checking.checker import Checker
from controller.checking.placement.advice import best_place, describe_found
from controller.checking.placement.pitches import pitch_of
from controller.errors import BadInput
from controller.puzzle import Game
from controller.rig import Rig
from controller.rig.fields import Place
from controller.rigfile import load_uncalibrated, parse_rig
from controller.rigfile.load import read_rig
from controller.rigfile.writing import KeyPath, RigFile, Value, create_rig_file, edited, peg_changes
from controller.rigfile.writing.rig_file import require_new
from controller.session import storage


@dataclass(frozen=True)
class BestPlace:
    """Holds a rig whose board stands where the game fits best, and what was saved of it."""

    rig: Rig
    room: int  # millimetres by which the board may be out of place
    risks: list[str]
    words: list[str] = field(repr=False)
    moved: bool = True  # whether that is another place than the rig had
    saved: Path | None = None
    backup: Path | None = None

    def __str__(self) -> str:
        return "\n".join(self.words)


def place(
    rig: RigLike, game: GameLike = None, *, output: str | os.PathLike[str] | None = None
) -> BestPlace:
    """Find the best place for the board. This opens no port.

    It writes nothing unless `output` names a new file, or the rig's own. A taught rig on which the
    game already fits is never written over.
    """
    # The board is fixed before the servos are calibrated, so their pulses may be placeholders.
    loaded = load_uncalibrated(rig) if isinstance(rig, str | os.PathLike) else rig
    before, game = rig_and_game_of(loaded, game)
    if output is not None and (isinstance(rig, Rig) or not isinstance(output, str | os.PathLike)):
        raise BadInput("To write a place, give both `rig` and `output` as the names of files.")
    # Opened first, so that a file which can't be changed is refused before the search.
    file = RigFile(before.source.name) if output and _is_the_rig(output, before) else None
    if output and not file:
        require_new(Path(output))
    found = best_place(before, game)
    changes = _changes(before, found.rig)
    placed = found.rig.model_copy(update={"example": before.example or bool(changes)})
    best = BestPlace(placed, found.room, [], describe_found(before, found), bool(changes))
    if output is not None and (not file or before.example or not _fits(before, game)):
        best = _saved(best, before, game, changes, file, output)
    # A risk names the file and its lines, so it is worded last.
    return replace(best, risks=Checker(best.rig, len(game.start)).risks_in(game))


def _saved(
    best: BestPlace,
    before: Rig,
    game: Game,
    changes: dict[KeyPath, Value | None],
    file: RigFile | None,
    output: str | os.PathLike[str],
) -> BestPlace:
    """Write the changes into the rig's own file if that is given, and otherwise into a copy."""
    if len(game.start) < len((usual := game_for(best.rig)).start) and not _fits(best.rig, usual):
        changes["game", "discs"] = len(game.start)
    if file:
        with storage.claiming_rig(before):
            backup = file.save(changes)
        best = replace(best, rig=file.rig, saved=Path(output) if backup else None, backup=backup)
    else:
        data = edited(*read_rig(before.source.name), changes)
        copy = parse_rig(data, os.fspath(output), uncalibrated=True)
        best = replace(best, rig=copy, saved=Path(output))
        create_rig_file(Path(output), data)
    if best.moved and (readings := storage.folder_for(best.rig) / "calibration.json").exists():
        SavedReadings(readings).forget_pegs()
    return best


def _fits(rig: Rig, game: Game) -> bool:
    return Checker(rig, len(game.start)).fits(game)


def _is_the_rig(output: str | os.PathLike[str], rig: Rig) -> bool:
    return os.fspath(output) == rig.source.name or os.path.realpath(output) == rig.source.path


def _changes(before: Rig, after: Rig) -> dict[KeyPath, Value | None]:
    def xyz(place: Place) -> tuple[float, float, float]:
        return place.x, place.y, place.z

    changes: dict[KeyPath, Value | None] = {}
    if after.pegs != before.pegs:
        for name, peg in after.pegs.items():
            changes |= peg_changes(before, name, xyz(peg), xyz(peg.top) if peg.top else None)
    if (pitch := pitch_of(after)) != pitch_of(before):
        changes["machine", "kinematics", "pitch"] = pitch
    # Nobody has shown the machine these pegs, so no game may be played on them yet.
    return changes | {("example",): True} if changes else {}
