"""Counts how often the camera's reader is right, can't see, or is wrong, on ray-traced frames.

`python -m benchmarks.camera --help` has the options. It needs POV-Ray, unless the folder named by
`--cache` or HANOI_CAMERA_FRAMES already holds the frames.
"""

import argparse
import json
import os
import tempfile
import time
from collections import Counter, defaultdict
from math import dist
from pathlib import Path

import cv2
import numpy as np
import yaml

from benchmarks.camera_scenes import KINDS, Scene
from benchmarks.camera_tools import SOUGHT, TOOL_KINDS, tool_frame
from controller.camera.pictures import load_picture
from controller.camera.reader import BoardReader
from controller.camera.taught import TaughtView
from controller.errors import BadInput
from controller.files import replace_durably
from controller.geometry import Point
from controller.motion.steps import Line
from controller.puzzle.sighting import Sighting
from controller.rigfile import load_rig
from controller.rigfile.parse import parse_rig

FIRST_SEED, SCENES = 2000, 50  # The reader was tuned on lower seeds.
VERDICTS = "right", "unread", "wrong"


def pictures_of(scene, frames, cache):
    """Return a picture of each frame, and draw only those that the cache lacks."""
    paths = [Path(cache, "-".join(map(str, frame.seed)) + ".jpg") for frame in frames]
    if absent := {path: f for path, f in zip(paths, frames, strict=True) if not path.exists()}:
        Path(cache).mkdir(parents=True, exist_ok=True)
        for path, data in zip(absent, scene.render(list(absent.values())), strict=True):
            replace_durably(path, data)
    return [load_picture(str(path)) for path in paths]


def verdict(sighting, right):
    if sighting.position is None:
        return "unread"
    return "right" if "".join(sighting.position) == right else "wrong"


def path_of(frame):
    if not frame.tool:
        return []
    start, end, opening = frame.tool
    return [Line(Point(*start), Point(*end), opening, opening)]


def search_verdict(reader, rig, frame, picture):
    """By symmetry, a tool that is found at its peg would show up pegs marked in reverse."""
    ((tip, _, opening, _),) = path_of(frame)
    peg = min(rig.pegs, key=lambda name: dist(tip.xy, (rig.pegs[name].x, rig.pegs[name].y)))
    seen = reader.peg_with_tool(picture, tuple(frame.position), peg, tip, opening)
    return {None: "unread", peg: "right"}.get(seen, "wrong")


def rows_of(scene, frame):
    if frame.tool:
        return [frame.kind, "total, with the tool"]
    if frame.kind not in ("clear", "fewer"):
        return [frame.kind, "total"]
    band = 20 + 15 * int((scene.elevation - 20) // 15)
    holes = "wide" if scene.hole - scene.peg > 1.5 else "snug"
    groups = ["", f", {scene.look}", f", {holes} holes", f", {band} to {band + 15} degrees"]
    return [*(f"clear{group}" for group in groups), "total"]


def rendered(seeds, cache, verbose=False):
    """The reader is told how many discs are in play and where the tool is, as in a game."""
    rows, seconds, learning = defaultdict(Counter), defaultdict(list), []
    misses = []  # of the top discs' offsets, where the holes are wide
    for seed in seeds:
        scene = Scene(seed)
        rig = parse_rig(yaml.safe_dump(scene.rig).encode(), "scene.yaml")
        frames = scene.taught() + [scene.frame(number) for number in range(len(KINDS))]
        frames += [tool_frame(scene, number) for number in range(len(TOOL_KINDS))]
        shown = list(zip(frames, pictures_of(scene, frames, cache), strict=True))
        views = [TaughtView(tuple(frame.position), picture) for frame, picture in shown[:3]]
        start = time.process_time()
        try:
            reader = BoardReader(rig, views)
        except BadInput as error:
            reader = None
            print(f"Seed {seed} can't be taught, so its frames count as unread. {error}")
        learning.append(time.process_time() - start)
        for frame, picture in shown[3:]:
            sighting = Sighting(None)
            if reader:
                in_play = len(frame.position) if frame.position else scene.count - frame.spare
                start = time.process_time()
                sighting = reader.read(picture, in_play, path_of(frame))
                seconds[scene.count].append(time.process_time() - start)
            result = verdict(sighting, frame.position)
            is_notable = (result == "unread") == (frame.position and "hand" not in frame.kind)
            if result == "wrong" or (verbose and frame.position and is_notable):
                print(frame.seed, scene.name, scene.look, frame.kind, frame.position, sighting)
            if result == "right" and frame.offsets and scene.hole - scene.peg > 1.5:
                misses += [dist(sighting.offsets[n], true) for n, true in frame.offsets.items()]
            for row in rows_of(scene, frame):
                rows[row][result] += 1
            if frame.kind == SOUGHT:
                found = search_verdict(reader, rig, frame, picture) if reader else "unread"
                rows["which peg the tool is at"][found] += 1
    show(rows)
    if not (totals := rows["total"] + rows["total, with the tool"])["wrong"]:
        bound = 1 - 0.05 ** (1 / totals.total())
        print(f"Were the frames independent, under {bound:.2%} would be wrong, at 95% confidence.")
    if misses:
        median, most, worst = np.percentile(misses, [50, 95, 100])
        print(
            f"A top disc in wide holes is placed to {median:.1f} mm, 95% to {most:.1f} mm, "
            f"and all {len(misses)} to {worst:.1f} mm."
        )
    for count, times in sorted(seconds.items()):
        median, longest = np.percentile(times, [50, 100]) * 1000
        print(f"A frame of {count} discs takes {median:.0f} ms of CPU, and at most {longest:.0f}.")
    print(f"Learning takes {np.median(learning):.1f} s, and at most {max(learning):.1f} s.")


def recorded(folder, taught, verbose=False):
    """The folder holds `rig.yaml`, the frames, and `labels.json` with `position` and `arm_near`."""
    labels = json.loads((folder / "labels.json").read_bytes())
    pictures = {name: cv2.imread(str(folder / name)) for name in labels}
    views = [TaughtView(tuple(labels[name]["position"]), pictures[name]) for name in taught]
    reader, rows = BoardReader(load_rig(folder / "rig.yaml"), views), defaultdict(Counter)
    for name, label in labels.items():
        if name not in taught:
            sighting = reader.read(pictures[name], len(views[0].position))
            row = "arm near" if label["arm_near"] else "clear"
            rows[row if label["position"] else "carried"][verdict(sighting, label["position"])] += 1
            if verbose:
                print(name, label, sighting)
    show(rows)


def show(rows):
    print(f"{'Frames':28}" + "".join(f"{name:>8}" for name in VERDICTS))
    for name, row in sorted(rows.items()):
        print(f"{name:28}" + "".join(f"{row[result]:8}" for result in VERDICTS))


def main(argv=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", default=os.environ.get("HANOI_CAMERA_FRAMES"), metavar="FOLDER")
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    frames = f"of {len(KINDS)} frames each, and {len(TOOL_KINDS)} with the tool"
    parser.add_argument("--scenes", type=int, default=SCENES, help=frames)
    parser.add_argument("--recorded", type=Path, metavar="FOLDER", help=recorded.__doc__)
    parser.add_argument("--teach", nargs="+", default=[], metavar="FRAME", help="with --recorded")
    parser.add_argument("--verbose", action="store_true", help="say why frames are unread")
    options = parser.parse_args(argv)
    cv2.setNumThreads(1)
    if options.recorded:
        recorded(options.recorded, options.teach, options.verbose)
    else:
        seeds = range(options.first_seed, options.first_seed + options.scenes)
        with tempfile.TemporaryDirectory() as folder:
            rendered(seeds, options.cache or folder, options.verbose)


if __name__ == "__main__":
    main(None)
