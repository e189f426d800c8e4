"""Everything that depends on the operating system: folders, the clock, locks and safe writes."""

import os
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path


def cache_home() -> Path:
    return _user_folder("XDG_CACHE_HOME", "Library/Caches" if sys.platform == "darwin" else ".cache")


def config_home() -> Path:
    return _user_folder("XDG_CONFIG_HOME", ".config")


def state_home() -> Path:
    return _user_folder("XDG_STATE_HOME", ".local/state")


def _user_folder(variable: str, default: str) -> Path:
    # The XDG specification says to ignore a relative path.
    chosen = Path(os.environ.get(variable, ""))
    return (chosen if chosen.is_absolute() else Path.home() / default) / "curator"


def utc_time(moment: float | None = None) -> str:
    """As records and logs have it; by default, now."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))


def file_stamp(path: str | Path) -> str:
    """Changes with every write, even one that puts the modification time back."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError as error:
        return str(error.errno)
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def give_to_owner(path: Path, descriptor: int | None = None) -> None:
    """What root makes in a user's folder becomes that user's, who would otherwise be locked out of it."""
    if os.geteuid():
        return
    with suppress(OSError):
        folder, made = path.parent.stat(), path.lstat() if descriptor is None else os.fstat(descriptor)
        # A file with a second name is not one that we have just made.
        if not folder.st_uid or made.st_uid or (made.st_nlink > 1 and not stat.S_ISDIR(made.st_mode)):
            return
        if descriptor is None:
            os.lchown(path, folder.st_uid, folder.st_gid)
        else:
            os.fchown(descriptor, folder.st_uid, folder.st_gid)


def make_folder(folder: Path, mode: int = 0o777) -> None:
    """With any that are missing above it, which get the usual mode."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(mode, exist_ok=True)
        give_to_owner(folder)


def open_or_create(path: Path, flags: int, mode: int = 0o600) -> int:
    descriptor = os.open(path, flags | os.O_CREAT, mode)
    if not path.is_symlink():
        give_to_owner(path, descriptor)
    return descriptor


def replace_file(path: Path, data: bytes, mode: int | None = None) -> None:
    """In one step. With a `mode` it is synced too; without, it is private, and for what can be made again."""
    draft = path.with_name(f".curator-{os.urandom(5).hex()}.tmp")
    try:
        with os.fdopen(open_or_create(draft, os.O_WRONLY | os.O_EXCL), "wb") as file:
            file.write(data)
            if mode is not None:
                file.flush()
                os.fchmod(file.fileno(), mode & 0o7777)
                os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def save_in_cache(path: Path, data: bytes) -> None:
    """A failure is passed over: without a cache everything is slower, and still right."""
    with suppress(OSError):
        make_folder(path.parent, 0o700)
        replace_file(path, data)


def take_lock(descriptor: int, seconds: float) -> bool:
    """An exclusive `flock`, which ends when the descriptor is closed or the process dies."""
    import fcntl

    deadline = time.monotonic() + seconds
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.005)
        else:
            return True


def start_detached(command: list[str], inherited: int) -> None:
    """It outlives this process, and holds none of its pipes open."""
    import subprocess

    quiet = subprocess.DEVNULL
    subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, pass_fds=[inherited], start_new_session=True
    )


def sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut, on the file systems that can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def exchange(one: Path, other: Path) -> bool:
    """Swap two files in one step. False, with nothing changed, where the system cannot."""
    import ctypes

    library, first, second = ctypes.CDLL(None), os.fsencode(one), os.fsencode(other)
    current_folder, swap = -100, 2
    if hasattr(library, "renameat2"):
        return not library.renameat2(current_folder, first, current_folder, second, swap)
    return hasattr(library, "renamex_np") and not library.renamex_np(first, second, swap)


def await_writers(descriptor: int, seconds: float) -> None:
    """Wait until no process has this file open for writing. Only Linux can tell: it then grants a lease."""
    if sys.platform != "linux":
        return
    import fcntl
    import signal

    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            # The default signal for a broken lease would end this process.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        except BlockingIOError:
            time.sleep(0.002)
            continue
        except OSError:
            pass
        return


def copy_attributes(original: Path, descriptor: int) -> None:
    """Extended attributes, in which Linux also keeps access control lists."""
    if sys.platform == "linux":
        with suppress(OSError):
            for name in os.listxattr(original):
                with suppress(OSError):
                    os.setxattr(descriptor, name, os.getxattr(original, name))
