"""Adds frames with the machine's tool in them to the camera's scenes.

It shares no code with the reader. The tool is a few millimetres from where the reader is told, and
has a servo, screws, a wire and an arm that its rig doesn't describe.
"""

import numpy as np

from benchmarks.camera_scenes import KINDS, Frame, stacks_of, turned, vector

# `beside` is where a game waits to look. The tool is put before a stack by hand, to hide it.
TOOL_KINDS = ["tool beside"] * 3 + ["tool and hand"] * 2 + ["tool just lifting a disc"]
TOOL_KINDS += ["tool holding a disc"]
TOOL_KINDS += ["tool by a stuck disc", "tool before swapped discs", "tool before a spare disc"]
TOOL_KINDS += [SOUGHT := "tool over an outer peg"]
COLOURS = (0.03,) * 3, (0.03,) * 3, (0.8,) * 3, (0.4, 0.4, 0.45), (0.05, 0.2, 0.7), (0.7, 0.5, 0.3)
UP = np.array([0, 0, 1.0])


def tool_frame(scene, number):
    rng, kind = np.random.default_rng([scene.seed, 5, number]), TOOL_KINDS[number]
    gripper, count, peg = scene.rig["gripper"], scene.count, rng.integers(3)
    peg = rng.choice([0, 2]) if kind == SOUGHT else peg
    while True:
        position = "".join(rng.choice(list("ABC"), count))
        stacks = stacks_of(position)
        stack = stacks[peg]
        if len(stack) > ("swapped" in kind) and ("spare" not in kind or stack == [count - 1]):
            break
    disc, height = stack[-1], scene.thick[stack].sum()
    opening = 2 * scene.radii[disc] + rng.uniform(8, 14)
    tip = scene.feet[peg] + UP * rng.uniform(height + 3, max(height, scene.tall) + 8)
    ahead = _heading(scene, tip)
    from_side = "throat" in gripper
    if from_side:
        reach = gripper.get("finger", gripper.get("tine"))["overhang"] + scene.radii[-1] + 4
        tip = scene.feet[peg] - ahead * reach + UP * rng.uniform(2, height + 5)
    more, is_held = "", "holding" in kind or "lifting" in kind
    if "swapped" in kind:
        n = rng.integers(len(stack) - 1)
        stack[n], stack[n + 1] = stack[n + 1], stack[n]
    if "before" in kind:
        target = scene.feet[peg] + rng.normal(0, 4, 3)
        tip = target + (scene.eye - target) * rng.uniform(0.1, 0.25) - UP * rng.uniform(0, 25)
        tip[2] = max(tip[2], 2)
    elif is_held:
        stack.pop()
        thick = scene.thick[disc]
        tip[2] = tip[2] if from_side else max(tip[2], height + thick)
        below = thick if "opening" not in gripper and not from_side else 0
        if "just" in kind:  # A disc that is one thickness up has a rim where a seated one would.
            tip = scene.feet[peg] + UP * (height + below + thick * rng.uniform(0, 0.4))
        more = scene.disc(disc, tip - UP * below)
    elif "hand" in kind:
        more = scene.hand(rng)
    if kind in ("tool beside", "tool and hand") and rng.random() < 0.4:  # It is on its way.
        tip = tip + (scene.feet[(peg + 1) % 3] - scene.feet[peg]) * rng.random()
        tip[2] = tip[2] if from_side else max(scene.tall, scene.thick.sum()) + 5
    elif kind == SOUGHT:  # A game first brings it here, clear of any stack.
        tip[2] = scene.thick.sum() if from_side else max(scene.tall, scene.thick.sum()) + 5
    ahead, error = _heading(scene, tip), rng.normal(0, 2, 3).clip(-4, 4)
    closed = 2 * scene.radii[disc] if is_held else opening + rng.normal(0, 1)
    more += _drawn(scene, tip, ahead @ turned(UP, rng.normal(0, 1.5)), closed)
    along = (scene.feet[2] - scene.feet[0]) * (kind != SOUGHT)
    ends = [tip + error + along * rng.choice([0, way * rng.uniform(0, 0.5)]) for way in (-1, 1)]
    solids = scene.stacked(stacks, rng, disc if "stuck" in kind else None) + more
    return Frame(
        kind,
        position if kind in ("tool beside", "tool and hand", SOUGHT) else None,
        (scene.seed, 2, len(KINDS) + number),
        solids,
        spare="spare" in kind,
        tool=(*(scene.on_machine(end).tolist() for end in ends), opening),
    )


def _heading(scene, tip):
    machine, (x, y, _) = scene.rig["machine"], scene.on_machine(tip)
    angle = np.degrees(np.arctan2(y, x)) if "kinematics" in machine else machine.get("heading", 0)
    return turned(UP, angle)[:, 0] @ scene.turn


def _box(xs, ys, zs):
    low, high = np.sort([xs, ys, zs]).T
    return f"box {{{vector(low)}, {vector(high)}}}"


def _drawn(scene, tip, ahead, opening):
    """Draw the tool pointing along X, and then put it in its place."""
    rng, gripper = np.random.default_rng([scene.seed, 6]), scene.rig["gripper"]
    fixed, middle = gripper.get("fixed_jaw"), 0
    if fixed:
        middle = (opening / 2 - fixed.get("offset", 0)) * (
            1 if fixed["side"] in ("back", "right") else -1
        )
    finger, fingers = gripper.get("finger", gripper.get("tine")), ""
    gap = gripper.get("slot", opening) / 2
    for way in (-1, 1) if finger else ():
        across = middle + way * gap, middle + way * (gap + finger["thickness"])
        if "throat" in gripper:
            fingers += _box((-gripper["throat"], finger["overhang"]), across, (0, finger["height"]))
            screw = -gripper["throat"] + 5, np.mean(across), finger["height"]
        else:
            plan = [(-finger["width"] / 2, finger["width"] / 2), across]
            plan = plan[::-1] if gripper.get("closes_along") == "x" else plan
            fingers += _box(*plan, (0, finger["length"]))
            screw = plan[0][1], np.mean(plan[1]), finger["length"] / 2
        fingers += f"sphere {{{vector(screw)}, 3}}"
    if hand := gripper.get("hand"):
        half, front, low = hand["width"] / 2, -gripper["throat"], -hand.get("below", 0)
        body = _box((front - hand["length"], front), (-half, half), (low, 35))
        x, low = front - hand["length"] / 2, 10
        body += f"cylinder {{<{x},0,30>, <{x - 90},0,160>, 14}}"
    else:
        half, x, low = gripper["radius"], 0, finger["length"] if finger else 0
        body = f"cylinder {{z*{low}, z*{low + 110}, {half}}}"
        low += 5 if finger else 20
    servo = _box((x - 10, x + 10), (half, half + rng.uniform(5, 12)), (low, low + 25))
    wire = f"cylinder {{<{x},{half + 5},{low + 10}>, <{x - 30},{half + 25},{low + 120}>, 1.2}}"
    pigments = [f"pigment {{rgb {vector(colour)}}}" for colour in COLOURS] + scene.pigments[:1]
    first, second = rng.choice(pigments, 2)
    return (
        f"union {{union {{{fingers}{body} {first}}} union {{{servo}{wire} {second}}} "
        f"rotate z*{np.degrees(np.arctan2(ahead[1], ahead[0]))} translate {vector(tip)}}}\n"
    )
