"""Runs the benchmarks that the command line names, or all of them."""

import sys

from benchmarks import (
    agreement,
    aiming,
    camera,
    camera_time,
    day,
    fit,
    game_time,
    physics,
    placement,
    recovery,
    speed,
    taught_pegs,
)

SECTIONS = {
    "speed": speed.main,
    "game-time": game_time.main,
    "soak": recovery.long_soak,
    "day": day.main,
    "cuts": recovery.cuts,
    "sequences": recovery.sequences,
    "taught-pegs": taught_pegs.main,
    "placement": placement.main,
    "fit": fit.main,
    "agreement": agreement.main,
    "physics": physics.shipped,
    "prediction": physics.prediction,
    "camera": camera.main,
    "aiming": aiming.main,
    "camera-time": camera_time.main,
}

for name in sys.argv[1:] or SECTIONS:
    SECTIONS[name]()
    print(flush=True)
