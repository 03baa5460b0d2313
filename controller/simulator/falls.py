"""Works out where and when a disc comes to rest, if it is let go on its way down a peg."""

from math import sqrt
from random import Random

from controller.geometry import XY, Pose, rotated
from controller.rig import Rig
from controller.rig.gripper import Jaws, TopJaws
from controller.rig.layout import PegAxis
from controller.simulator.contact import GIVE
from controller.simulator.grasp import LEAST_STEP
from controller.simulator.stacks import Disc, Stacks

_GRAVITY = 9810.0
_REBOUND = 0.45  # the share of its height that a disc regains in each bounce
_AT_REST = 0.05  # millimetres of bounce


def seconds_to_rest(fall: float) -> float:
    seconds = sqrt(2 * fall / _GRAVITY)
    while (fall := fall * _REBOUND) > _AT_REST:
        seconds += 2 * sqrt(2 * fall / _GRAVITY)
    return seconds


def landing_place(stacks: Stacks, axis: PegAxis, disc: Disc, rig: Rig, pose: Pose) -> XY:
    """Return a place that is nearly as far off centre as every peg allows.

    The table has no tapers or chamfers to guide such a disc on to the next peg, so it leaves as
    much room as they would give.
    """
    gripper, surface = rig.gripper, stacks.surface(axis)
    lead_in = min(GIVE, rig.board.peg_taper + rig.discs.chamfer)
    slant = max(each.lean for each in stacks.peg_axes.values()) * disc.thickness / 2
    off = max(0.0, stacks.play(disc, axis) - slant - lead_in - LEAST_STEP)
    x, y = axis.at(surface + disc.thickness / 2)
    # Any direction will do, so long as it varies, and a game goes the same way each time.
    way = Random(f"{disc.number} {disc.x:.1f} {disc.y:.1f} {surface:.1f}").uniform(0, 360)
    held = 0.0  # how far to one side fingers keep it
    if isinstance(gripper, Jaws) and surface + disc.thickness > pose.z:
        # It is still between the fingers, so it can only slide along them.
        across = 90 if isinstance(gripper, TopJaws) and gripper.closes_along == "x" else 0
        way = pose.heading + across + 180 * (way > 180)
        _, held = rotated(disc.x - x, disc.y - y, -way)
        off = sqrt(max(0.0, off * off - held * held))
    along, left = rotated(off, held, way)
    return x + along, y + left
