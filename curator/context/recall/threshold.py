"""The strength that recall needs before it speaks, as last calibrated. Hooks import this."""

import json
from pathlib import Path
from typing import NamedTuple

from curator import system

LOWEST_THRESHOLD = 0.8
UNCALIBRATED_THRESHOLD = 1.3
_DRIFT = 0.25
_NAME = "calibration-1.json"


class Calibration(NamedTuple):
    passages: int
    nonsense_floor: float
    names_floor: float
    threshold: float
    probes: int
    silent: int
    """How many of a second set of probes, not used to set the threshold, got no note."""

    def fits(self, passages: int) -> bool:
        return abs(passages - self.passages) <= _DRIFT * self.passages


def load_calibration(cache_dir: Path) -> Calibration | None:
    try:
        found = Calibration(**json.loads((cache_dir / _NAME).read_bytes()))
    except (OSError, TypeError, ValueError, RecursionError):
        return None
    return found if all(isinstance(value, int | float) for value in found) else None


def save_calibration(cache_dir: Path, calibration: Calibration) -> None:
    system.save_in_cache(cache_dir / _NAME, json.dumps(calibration._asdict()).encode())
