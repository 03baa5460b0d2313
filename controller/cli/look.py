"""`hanoi-arm look` reads the position from the camera or from pictures, or teaches one."""

import argparse
import json
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from controller.camera import require_extra
from controller.errors import BadInput
from controller.puzzle import format_position, parse_position
from controller.rig import Rig
from controller.rigfile import load_uncalibrated
from controller.text import plural, printable, printable_lines

if TYPE_CHECKING:
    from controller.camera.pictures import Picture


def main(arguments: argparse.Namespace) -> int:
    rig = load_uncalibrated(arguments.rig)
    require_extra()
    from controller.camera.shapes import require_readable

    require_readable(rig)
    if arguments.teach is None:
        _read(rig, arguments)
    else:
        _teach(rig, arguments)
    return 0


def _pictures(rig: Rig, names: list[str]) -> "Iterator[Picture]":
    from controller.camera.pictures import load_picture
    from controller.camera.source import Webcam

    if names:
        yield from map(load_picture, names)
    elif rig.camera and rig.camera.source:
        with closing(Webcam(rig.camera.source)) as webcam:
            picture = webcam.picture()
        yield picture
    else:
        raise BadInput(
            f"{rig.source.locate('camera.source')}: the rig names no camera.\n"
            "Run `hanoi-arm calibrate RIG --camera`, or give a picture with --picture FILE."
        )


def _read(rig: Rig, arguments: argparse.Namespace) -> None:
    from controller.camera.reader import BoardReader

    most, discs = len(rig.discs.diameters), arguments.discs
    if discs is None:
        discs = most if rig.game.discs is None else rig.game.discs
    if not 0 <= discs <= most:
        raise BadInput(f"--discs is {discs}, but the rig has {most}. Give 0 to {most}.")
    reader, names = BoardReader(rig), arguments.picture
    for number, picture in enumerate(_pictures(rig, names)):
        position, why, _ = reader.read(picture, discs)
        text = None if position is None else format_position(position, tuple(rig.pegs))
        if arguments.json:
            line = json.dumps({"position": text} | ({"why": why} if text is None else {}))
        else:
            line = f"Can't see. {why}" if text is None else text or "The board is empty."
            line = printable(f"{names[number]}: {line}" if len(names) > 1 else line)
        print(line, flush=True)


def _teach(rig: Rig, arguments: argparse.Namespace) -> None:
    from controller.camera.naming import claim_of_marks
    from controller.camera.overlay import view_advice
    from controller.camera.pictures import size_of
    from controller.camera.pose import fit_pose
    from controller.camera.reader import BoardReader
    from controller.camera.taught import taught_path, teach

    if len(arguments.picture) > 1 or arguments.discs is not None:
        raise BadInput("--teach takes one picture, and no --discs: the position gives the count.")
    position = parse_position(arguments.teach, tuple(rig.pegs))
    picture = next(_pictures(rig, arguments.picture))
    views, backup = teach(rig, picture, position)
    pose = fit_pose(rig, size_of(picture))
    advice = view_advice(rig, pose, picture)
    try:
        BoardReader(rig, views)
    except BadInput as lacking:
        advice.append(str(lacking))
    if arguments.json:
        taught = [format_position(view.position, tuple(rig.pegs)) for view in views]
        print(json.dumps({"taught": taught, "advice": advice}))
    else:
        kept = f"{taught_path(rig)} now holds {plural(len(views), 'view')}."
        kept += f" The old file is kept as {backup}." if backup else ""
        print(printable_lines("\n".join([kept, claim_of_marks(rig, pose), *advice])))
