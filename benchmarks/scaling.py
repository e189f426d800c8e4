"""What ten times the entries, diaries or commits costs a first scan: python benchmarks/scaling.py

It exits with 1 if time or memory grows more than twelvefold, or if entries that differ only in a number
take more than three times as long as ordinary ones.
"""

import sys
import tempfile
from pathlib import Path

from scan import Cost, cost_of, scan_command
from synthetic import FACTS, Size, build

FACTOR, MOST_GROWTH, RUNS = 10, 12, 2
# Each is large in the one respect, so that starting Python hides little of the growth.
SIZES = {"entries": Size(500, 20, 5), "diaries": Size(50, 200, 5), "commits": Size(100, 20, 400)}
ALIKE, MOST_IF_ALIKE = ("The relay listens on port {number}.",), 3


def first_scan(size: Size, facts: tuple[str, ...] = FACTS) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        command = scan_command(build(Path(folder, "workspace"), size, facts))
        return min(cost_of(command, Path(folder, f"home-{run}")) for run in range(RUNS))


def is_linear(name: str, size: Size) -> bool:
    count = getattr(size, name)
    small, large = first_scan(size), first_scan(size._replace(**{name: count * FACTOR}))
    time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    print(
        f"{name} {count:,} → {count * FACTOR:,}: {small.seconds:.1f} → {large.seconds:.1f} s ({time:.1f}×); "
        f"{small.megabytes:.0f} → {large.megabytes:.0f} MB ({memory:.1f}×)",
        flush=True,
    )
    return max(time, memory) <= MOST_GROWTH


def copes_with_lookalikes(size: Size) -> bool:
    ordinary, alike = first_scan(size).seconds, first_scan(size, ALIKE).seconds
    print(f"{size.entries:,} ordinary → alike: {ordinary:.1f} → {alike:.1f} s ({alike / ordinary:.1f}×)")
    return alike <= MOST_IF_ALIKE * ordinary


if __name__ == "__main__":
    results = [is_linear(name, size) for name, size in SIZES.items()]
    results.append(copes_with_lookalikes(Size(5000, 20, 5)))
    sys.exit(not all(results))
