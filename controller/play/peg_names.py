"""Finds out from where the tool is seen whether an observer has the pegs' names mixed up.

A row of pegs looks the same from behind, so the discs alone can't show that.
"""

from collections.abc import Callable
from contextlib import closing
from math import dist

from controller.play.lookout import Lookout, Task
from controller.rig import Rig
from controller.rig.layout import outer_pegs
from controller.session.session import Session
from controller.session.state import AtPoint


def mistake_in_names(rig: Rig, next_peg: str | None, find_tool: Callable[[str], str | None]) -> str:
    """Describe any mistake. `find_tool` takes the tool to a peg, and says where it is seen."""
    outer = outer_pegs(rig)
    peg = next_peg if next_peg and next_peg in outer else outer[0]
    seen = find_tool(peg)
    # What was seen at another peg may have been a hand, so the tool goes there to make sure.
    if seen is None or seen == peg or find_tool(seen) == seen:
        return ""
    return (
        f"The tool went to peg {peg}, but the camera saw it at peg {seen}, so "
        "`camera.pegs` has their names mixed up. The machine has parked.\nMark the pegs "
        "again with `hanoi-arm calibrate RIG --camera`."
    )


def tool_seen_at(session: Session, lookout: Lookout, peg: str) -> str | None:
    """Return the peg by which the tool is seen, if that is plain. It stands by this one."""
    if not isinstance(tool := session.tool, AtPoint):
        return None
    opening = session.planner.tool.rest_opening if tool.opening is None else tool.opening
    with closing(Task(lookout.find_tool(session.record.position, peg, tool.tip, opening))) as look:
        session.idle(lambda: look.step() or session.loop.stopping)
    if look.lost:
        raise look.lost
    return look.result


def is_by(session: Session, peg: str) -> bool:
    """Return whether the tool is much nearer to this peg than to any other."""
    tool, pegs = session.tool, session.planner.rig.pegs
    if not isinstance(tool, AtPoint):
        return False
    away = {name: dist(tool.tip.xy, (foot.x, foot.y)) for name, foot in pegs.items()}
    return all(far > 1.5 * away[peg] for name, far in away.items() if name != peg)
