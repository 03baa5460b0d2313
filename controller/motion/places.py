"""Works out where the tool stands at a peg: holding a disc, waiting beside it, or clear of it."""

from functools import lru_cache
from itertools import combinations

from controller.geometry import Point, Pose, rotated
from controller.motion.clearance import CHORD_ERROR, Sweeps
from controller.motion.mechanism import Mechanism
from controller.motion.obstacles import Obstacles, OffCentre, Stack
from controller.motion.routes import LiftAxis, Router
from controller.motion.tools import tool_of
from controller.rig import Rig


class Places:
    """Knows the places between which a `Planner` finds the way, for one rig and tower."""

    def __init__(self, rig: Rig, mechanism: Mechanism, discs: int, off_centre: OffCentre) -> None:
        self.rig = rig
        self.mechanism = mechanism
        self.path_error = mechanism.path_error + CHORD_ERROR if mechanism.path_error else 0.0
        self.margin = rig.clearance + self.path_error
        self.tool = tool_of(rig, self.margin)
        self.obstacles = Obstacles(rig, off_centre)
        self.sweeps = Sweeps(mechanism.heading)
        self.router = Router(mechanism, self.sweeps, self.obstacles.floor, self.margin)
        self.hold = lru_cache(maxsize=8192)(self._hold)
        self.tower: Stack = tuple(range(discs, 0, -1))
        self.lane = 0.0  # how far a tool that grips from the side backs out before it may rise
        if discs:
            self._choose_lane()

    def above(self, peg: str, disc: int, spare: float = 0.0) -> Point:
        """Return where the tip would hold this disc clear above the peg and a full tower."""
        top = self.obstacles.pile(peg, self.tower).top + self.margin + spare
        return self.hold(peg, (disc,)).at(top + self.tool.height(disc))

    def _hold(self, peg: str, stack: Stack) -> LiftAxis:
        """Return where the tip holds the top disc of this stack, and its way up the peg."""
        axis, disc = self.obstacles.peg_axes[peg], stack[-1]
        height = self.tool.height(disc)
        middle = self.rig.discs.thickness_of(disc) / 2 - height
        offset = self.tool.offset(disc)
        off_x, off_y = self.obstacles.off_centre.get((peg, disc), (0, 0))

        def at(z: float) -> Point:
            x, y = axis.at(z + middle)
            return Point(*self.mechanism.tip_for(x + off_x, y + off_y, offset), z)

        return LiftAxis(at(self.obstacles.level(peg, stack[:-1]) + height), at)

    def fall(self, peg: str, stack: Stack) -> float:
        """Return how far the top disc of this stack falls, when a move brings it here.

        It is safely on its peg once the peg stands right through it, and out by the margin.
        """
        if not (most := self.rig.gripper.drop):
            return 0.0
        threaded = self.obstacles.peg_axes[peg].top - self.margin
        fall = min(most, max(0.0, threaded - self.obstacles.level(peg, stack)))
        tool, disc = self.tool, stack[-1]
        # Jaws open too little for a disc that slides down a leaning peg, and stays between them.
        above = fall + tool.height(disc) - tool.hanging(disc) - self.rig.discs.thickness_of(disc)
        return fall if tool.touches_top_disc or above >= self.margin else 0.0

    def letting_go(self, peg: str, stack: Stack, fall: float) -> LiftAxis:
        """Return where the tip holds the top disc of this stack, with this far still to fall."""
        hold = self.hold(peg, stack)
        return LiftAxis(hold.at(hold.base.z + fall), hold.at) if fall else hold

    def pose_at(self, tip: Point) -> Pose:
        return Pose(*tip, self.mechanism.heading(tip.x, tip.y))

    def underside(self, tip: Point, disc: int) -> Point:
        """Return the middle of the underside of a disc that is held with the tip here."""
        ahead, left = self.tool.offset(disc)
        x, y = self.pose_at(tip).from_tool_frame(-ahead, -left)
        return Point(x, y, tip.z - self.tool.height(disc))

    def waiting(self, hold: LiftAxis, disc: int) -> LiftAxis:
        """Return where the empty tool is just before it grips, and just after it lets go.

        It comes and goes vertically however the peg leans, since a disc lies level, and a tool that
        rises straight up comes no nearer to anything.
        """
        x, y, z = hold.base
        if self.tool.sidesteps:
            centre = self.underside(hold.base, disc)
            x, y = self.mechanism.tip_for(centre.x, centre.y, self.tool.standoff(disc))
        return LiftAxis.upright(Point(x, y, z - self.tool.dip))

    def exit(self, hold: LiftAxis, disc: int) -> LiftAxis:
        """Return where the empty tool can rise: at the disc itself, or at the mouth of its lane."""
        waiting = self.waiting(hold, disc)
        if not self.lane:
            return waiting
        x, y, z = waiting.base
        back_x, back_y = rotated(self.lane, 0, self.mechanism.heading(x, y))
        return LiftAxis.upright(Point(x - back_x, y - back_y, z))

    def _choose_lane(self) -> None:
        """Choose the shortest lane from whose mouth the tool can pass in front of every stack."""
        largest = self.tower[0]
        peg_axes = self.obstacles.peg_axes
        drift = max(
            p.lean * (self.obstacles.level(p.name, self.tower) - p.foot.z)
            for p in peg_axes.values()
        )
        radius = self.rig.discs.diameter_of(largest) / 2 + self.tool.scatter
        if not (least := self.tool.lane(radius + drift)):
            return
        widest = self.tool.parts(self.tool.opening(1), self.tool.opening(largest))
        piles = self.obstacles.piles(dict.fromkeys(peg_axes, self.tower))
        standing = [
            p._replace(groups=tuple(g for g in p.groups if g.hull.kind != "board")) for p in piles
        ]
        for extra in (CHORD_ERROR, 1, 2, 4, 7, 10, 15, 20, 30):
            self.lane = least + extra
            mouths = [self.exit(self.hold(peg, (largest,)), largest).base for peg in peg_axes]
            if any(map(self.mechanism.excess, mouths)):
                break
            if all(
                len(self.router.min_heights(a, b, widest, standing)) == 2
                for a, b in combinations(mouths, 2)
            ):
                return
        self.lane = least + CHORD_ERROR
