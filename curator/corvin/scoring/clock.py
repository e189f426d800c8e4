"""Time as the workspace lived it."""

from bisect import bisect_right
from collections.abc import Iterable
from datetime import date

# A weekend off still counts as time passing; a longer silence does not.
_LONGEST_COUNTED_GAP = 3


class Clock:
    def __init__(self, today: date, active_days: Iterable[date]) -> None:
        self.today = today
        self._days = sorted({day for day in active_days if day <= today} | {today})
        self._elapsed = [0]
        for before, after in zip(self._days, self._days[1:], strict=False):
            self._elapsed.append(self._elapsed[-1] + min((after - before).days, _LONGEST_COUNTED_GAP))

    def days_in_use_since(self, day: date) -> int:
        if day >= self.today:
            return 0
        following = bisect_right(self._days, day)
        lead = min((self._days[following] - day).days, _LONGEST_COUNTED_GAP)
        return lead + self._elapsed[-1] - self._elapsed[following]
