"""Writing a file so that it is either wholly new or wholly as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from kmeans_gui.model.errors import KMeansError


def same_file(a: Path, b: Path) -> bool:
    return a.samefile(b) if a.exists() and b.exists() else a.resolve() == b.resolve()


def _open_unnamed(folder: Path, mode: int) -> int | None:
    """A file with no name yet, which a kill cannot leave behind. Only Linux has them."""
    with suppress(AttributeError, OSError):
        if Path("/proc/self/fd").is_dir():
            return os.open(folder, os.O_TMPFILE | os.O_RDWR, mode)
    return None


def _give_name(descriptor: int, path: Path) -> None:
    # Without a directory descriptor, os.link links the /proc entry itself instead of following it.
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.link(f"/proc/self/fd/{descriptor}", path.name, dst_dir_fd=folder)
    finally:
        os.close(folder)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` when the block ends without an error."""
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    mode = 0o600 if private or target.exists() else 0o666
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise KMeansError(f"Cannot write {path.name}: it is read-only or not a file. Choose another name.")
        unnamed = _open_unnamed(target.parent, mode)
        flags = os.O_CREAT | os.O_EXCL | os.O_RDWR | getattr(os, "O_BINARY", 0)
        with os.fdopen(os.open(draft, flags, mode) if unnamed is None else unnamed, "w+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
            if unnamed is not None:
                _give_name(unnamed, draft)
        if target.exists() and not private:
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        cause = error.strerror or error
        raise KMeansError(f"Cannot write {path.name}: {cause}. Free some space or choose another folder.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
