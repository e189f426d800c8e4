"""Fuzz under caps on memory and time: python benchmarks/fuzz.py [--seconds N] [--seed N] [TARGET ...]

The targets are in tests/support/fuzzing.py. Each fault is shown once, with the seed that brings it back.
"""

import argparse
import resource
import signal
import sys
import time
import traceback
from pathlib import Path

from scratch import scratch_folder

MOST_BYTES = 2 << 30
MOST_SECONDS_A_CASE = 15


class TooSlow(BaseException):
    """Not an Exception, which the code under test might catch."""


def give_up(*_):
    raise TooSlow


def fuzz(target, seed, seconds, home):
    from fuzzing import try_case

    faults, first, deadline = set(), seed, time.process_time() + seconds
    while seed == first or time.process_time() < deadline:
        signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS_A_CASE)
        try:
            try_case(target, seed, home / f"{target.__name__}-{seed}")
        except (Exception, TooSlow) as error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [each for each in frames if "/curator/" in each.filename] or frames
            place = " < ".join(f"{Path(each.filename).name}:{each.lineno}" for each in ours[:-4:-1])
            if place not in faults:
                faults.add(place)
                print(f"  seed {seed}: {type(error).__name__} {str(error)[:300]!a} at {place}", flush=True)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        seed += 1
    print(f"{target.__name__}: {seed - first:,} cases, {len(faults)} faults", flush=True)
    return len(faults)


def main(home):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*")
    parser.add_argument("--seconds", type=float, default=30, help="of processor time for each target")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
    from fuzzing import TARGETS

    by_name = {target.__name__: target for target in TARGETS}
    if unknown := set(options.targets) - set(by_name):
        parser.error(f"no target {unknown.pop()}; choose from {', '.join(by_name)}")
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGVTALRM, give_up)
    return sum(
        fuzz(by_name[name], options.seed, options.seconds, home) for name in options.targets or by_name
    )


if __name__ == "__main__":
    with scratch_folder() as folder:
        sys.exit(bool(main(folder / "home")))
