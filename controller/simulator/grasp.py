"""Decides which disc each kind of gripper catches, from where it and the discs are."""

from math import hypot, inf
from typing import NamedTuple

from controller.geometry import Pose
from controller.rig.gripper import FaceGripper, Jaws, TopJaws
from controller.simulator.contact import GIVE
from controller.simulator.solids import Box
from controller.simulator.stacks import Disc, Stacks

TOUCH = 0.05  # overlaps thinner than this are rounding
LEAST_STEP = 0.5  # the table measures at least this often, in millimetres, when things are close

_PULL = 1.5  # the widest gap across which a magnet or cup picks a disc up


class Catch(NamedTuple):
    peg: str
    disc: Disc


def attracted(gripper: FaceGripper, pose: Pose, stacks: Stacks) -> Catch | None:
    """Return the top disc that a magnet or cup picks up here."""
    hole, bore = stacks.hole_radius, gripper.bore / 2
    for name, stack in stacks.on.items():
        if not stack or not -GIVE <= pose.z - stack[-1].top <= _PULL:
            continue
        disc = stack[-1]
        out = hypot(disc.x - pose.x, disc.y - pose.y)
        if gripper.kind == "magnet":
            nearest = max(out - gripper.radius, bore - out)
            holds = min(disc.radius, out + gripper.radius) > max(hole, nearest)
        else:
            leak = min(hole + gripper.radius - out, hole + out - bore) if hole else 0
            holds = max(out + gripper.radius - disc.radius, leak) <= LEAST_STEP
        if holds:
            disc.bottom = pose.z - disc.thickness
            return Catch(name, disc)
    return None


def pinned(pose: Pose, stacks: Stacks) -> Catch | None:
    """Return the flat piece under a stylus."""
    for name, stack in stacks.on.items():
        for disc in stack:
            if disc.bottom < pose.z < disc.top and abs(disc.x - pose.x) < disc.radius:
                return Catch(name, disc)
    return None


def squeezed(
    jaws: Jaws, finger: Box, opening: float, pose: Pose, stacks: Stacks, most: float = inf
) -> Catch | None:
    """Jaws push the widest disc between them into their gap, unless it is over `most` outside."""
    along_x = isinstance(jaws, TopJaws) and jaws.closes_along == "x"
    low, high = (finger.right, finger.left) if along_x else (finger.back, finger.front)
    order = -1 if along_x else 1
    bottom, top = pose.z + TOUCH, pose.z + finger.top
    for name, stack in stacks.on.items():
        if not (level := [d for d in stack if d.bottom < top and d.bottom + d.thickness > bottom]):
            continue
        disc = level[0]
        along, across = pose.to_tool_frame(disc.x, disc.y)[::order]
        if low <= along <= high and abs(across - jaws.middle(opening)) <= opening / 2 + LEAST_STEP:
            slack = max(0.0, opening / 2 - disc.radius)
            middle = jaws.middle(max(opening, 2 * disc.radius))
            pushed = min(max(across, middle - slack), middle + slack)
            if abs(pushed - across) > most:
                return None
            disc.x, disc.y = pose.from_tool_frame(*(along, pushed)[::order])
            return Catch(name, disc)
    return None


def forked(tine: Box, risen_from: float, pose: Pose, stacks: Stacks) -> Catch | None:
    """A rising fork lifts the disc whose flange lies across both of its tines."""
    for name, stack in stacks.on.items():
        for disc in stack:
            underside = disc.bottom + stacks.gap - tine.top
            if risen_from <= underside + TOUCH and pose.z >= underside - TOUCH:
                along, across = pose.to_tool_frame(disc.x, disc.y)
                if tine.back <= along <= tine.front and abs(across) + tine.right < disc.radius:
                    disc.bottom += pose.z - underside
                    return Catch(name, disc)
    return None
