"""Long calculations run in a thread, so that the loop can keep watch on the machine."""

from collections.abc import Callable
from typing import TypeVar

from controller.link.serial_link import LISTEN_SECONDS
from controller.session.operator import Asking

_Result = TypeVar("_Result")
_MOMENT = 0.25  # seconds for which every machine can be left alone


def computing(work: Callable[[], _Result]) -> Asking[_Result]:
    """Yield until another thread has the result."""
    from concurrent.futures import ThreadPoolExecutor, wait  # Most games never need it.

    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    patience = _MOMENT
    while not wait([future], patience).done:
        patience = LISTEN_SECONDS
        yield
    return future.result()
