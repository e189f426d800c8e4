"""Turn the signals that end a process into an exception, so that it can say how far it got."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


class Stopped(BaseException):
    """Not an Exception, so that no step takes it for a failure of its own and carries on."""


@contextmanager
def stoppable(most_minutes: int = 0) -> Iterator[None]:
    """For the main thread. A hang-up that `nohup` ignores stays ignored."""

    def stop(number: int, _frame: FrameType | None) -> None:
        if number == signal.SIGALRM:
            raise Stopped(f"stopped after {most_minutes} minutes")
        raise Stopped(f"stopped by {signal.Signals(number).name}")

    numbers = (signal.SIGTERM, signal.SIGHUP, signal.SIGALRM)
    usual = {each: signal.signal(each, stop) for each in numbers if signal.getsignal(each) != signal.SIG_IGN}
    signal.alarm(60 * most_minutes)
    try:
        yield
    finally:
        signal.alarm(0)
        for number, handler in usual.items():
            signal.signal(number, handler)
