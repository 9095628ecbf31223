"""Writing a file so that it is either wholly new or wholly as it was, and no easier to read than before."""

import errno
import os
import secrets
import stat
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from kmeans_gui.model.basics import KMeansError

OWNER_ONLY = 0o600
_POSIX_ACL = "system.posix_acl_access"
_REMEDIES = {
    errno.ENOSPC: "Free some space, or choose another disk",
    errno.EDQUOT: "Delete some of your files, or choose another disk",
    errno.EFBIG: "Choose a disk that takes larger files, or raise the limit on their size",
    errno.ENAMETOOLONG: "Choose a shorter name",
    errno.ELOOP: "Mend the link, or choose another name",
    errno.EINVAL: "Choose a name without special characters",
    errno.EACCES: "Check that you may write there and that no other program holds the file",
    errno.EPERM: "Ask the file's owner, or choose another name",
    errno.EMFILE: "Close some programs, and try again",
}

Fingerprint = tuple[object, ...] | None  # None: there is no file


class WriteError(KMeansError):
    def __init__(self, path: Path, cause: str, remedy: str) -> None:
        super().__init__(f"Cannot write {path.name or path}: {cause}. {remedy}.")
        self.cause = cause


class ChangedOnDisk(WriteError):
    """Writing would have overwritten somebody else's change. `found` is the file as it is now."""

    def __init__(self, path: Path) -> None:
        self.found = fingerprint(path)
        cause = f"it has been {'changed' if self.found else 'deleted or moved'} by another window or program"
        super().__init__(path, cause, "Choose another name")


def fingerprint(path: Path) -> Fingerprint:
    """A value that changes with the file's content. A zip, such as a session, lists its own checksums."""
    try:
        status = path.stat()
    except OSError:
        return None
    if stat.S_ISREG(status.st_mode):
        with suppress(OSError, ValueError, NotImplementedError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            return status.st_size, *((member.filename, member.CRC) for member in archive.infolist())
    return _version(status)


def check_unchanged(path: Path, seen: Fingerprint) -> None:
    """Raises ChangedOnDisk unless the file still has the fingerprint `seen`."""
    if fingerprint(path) != seen:
        raise ChangedOnDisk(path)


def same_file(a: Path, b: Path) -> bool:
    """Whether two names, which need not exist, lead to one file."""
    try:
        return a.samefile(b)
    except OSError:
        return os.path.realpath(a) == os.path.realpath(b)


def _status(path: Path) -> os.stat_result | None:
    with suppress(FileNotFoundError):
        return path.stat()
    return None


def _version(status: os.stat_result | None) -> Fingerprint:
    return (status.st_ino, status.st_size, status.st_mtime_ns) if status else None


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, "Choose another folder")
        raise WriteError(path, error.strerror or str(error), remedy) from error


def describe(error: OSError) -> str:
    """One line for an error of the system that no reader or writer has explained."""
    subject = f"Cannot use {error.filename}" if error.filename else "The system reported an error"
    return f"{subject}: {error.strerror or error}. Check the names of the files, and that you may use them."


def may_write(path: Path) -> bool:
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def check_writable(path: Path) -> Path:
    """Raises the WriteError that can be foreseen. Returns the file that `path` leads to through any links."""
    with _explained(path):
        target = Path(os.path.realpath(path))
        old, folder = _status(target), target.parent
        if old and not stat.S_ISREG(old.st_mode):
            kind = "a folder" if stat.S_ISDIR(old.st_mode) else "not an ordinary file"
            raise WriteError(path, f"it is {kind}", "Choose another name")
        if not folder.is_dir():
            raise WriteError(path, f"the folder {folder} does not exist", "Make it, or choose another")
        if not may_write(folder):
            raise WriteError(path, "you may not make files there", f"Choose a folder other than {folder}")
        if old and not may_write(target):
            raise WriteError(path, "it is read-only", "Make it writable, or choose another name")
    return target


def _open_unnamed(folder: Path, mode: int) -> int | None:
    """A file with no name yet, which a kill cannot leave behind. Only Linux has them."""
    with suppress(AttributeError, OSError):
        if Path("/proc/self/fd").is_dir():
            return os.open(folder, os.O_TMPFILE | os.O_RDWR, mode)
    return None


def _give_name(descriptor: int, path: Path) -> None:
    # Without a directory descriptor, os.link links the /proc entry itself instead of following it.
    folder = os.open(path.parent, os.O_PATH)
    try:
        os.link(f"/proc/self/fd/{descriptor}", path.name, dst_dir_fd=folder)
    finally:
        os.close(folder)


def _acls(file: Path | int) -> list[str]:
    """The names of the extended attributes that hold a file's ACL, on Linux."""
    with suppress(AttributeError, OSError):
        return [name for name in os.listxattr(file) if name in (_POSIX_ACL, "system.nfs4_acl")]
    return []


def _copy_access(target: Path, draft: int) -> None:
    """Gives `draft`, which only its owner can read so far, the owner, group, ACL and mode of `target`.

    It stops at a step that fails, so a failure leaves fewer readers and never more.
    """
    old, acls = target.stat(), _acls(target)
    for owner, group in (-1, old.st_gid), (old.st_uid, -1):
        with suppress(OSError):
            os.fchown(draft, owner, group)
    mode = stat.S_IMODE(old.st_mode)
    if os.fstat(draft).st_gid != old.st_gid:
        # People move between "group" and "others", so both get only what both had. An ACL may have barred anyone.
        common = 0 if acls else mode & mode >> 3 & stat.S_IRWXO
        mode, acls = mode & stat.S_IRWXU | common << 3 | common, []
    if _POSIX_ACL in _acls(draft):  # inherited from the folder's default ACL
        os.removexattr(draft, _POSIX_ACL)
    for name in acls:
        os.setxattr(draft, name, os.getxattr(target, name))
    os.fchmod(draft, mode)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` when the block ends without an error.

    Only its owner may read a `private` file. Every OSError, in the block too, comes out as a WriteError.
    """
    target = check_writable(path)
    draft = target.with_name(f".kmeans-{secrets.token_hex(6)}.part")  # the target's name may leave no room to add to
    try:
        with _explained(path):
            old = _status(target)
            mode = OWNER_ONLY if private or old else 0o666
            unnamed = _open_unnamed(target.parent, mode)
            flags = os.O_CREAT | os.O_EXCL | os.O_RDWR | getattr(os, "O_BINARY", 0)
            with os.fdopen(os.open(draft, flags, mode) if unnamed is None else unnamed, "w+b") as file:
                yield file
                file.flush()
                if old and not private and sys.platform != "win32":
                    with suppress(OSError):
                        _copy_access(target, file.fileno())
                os.fsync(file.fileno())
                if unnamed is not None:
                    _give_name(unnamed, draft)
            if _version(_status(target)) != _version(old):
                raise ChangedOnDisk(path)
            try:
                draft.replace(target)
            except PermissionError as error:
                if sys.platform != "win32":
                    raise
                # The folder took the draft and the file is not read-only. Windows replaces no file that is open.
                remedy = "Close it there, or choose another name"
                raise WriteError(path, "it is open in another program, such as Excel", remedy) from error
    finally:
        with suppress(OSError):
            draft.unlink()
