"""Overwriting keeps who may read a file, and a failure names its cause."""

import errno
import os
import stat
import struct
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from kmeans_gui.model.files.atomic import ChangedOnDisk, WriteError, replacing

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's users and ACLs")
as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="acts as other users")
NOBODY, STAFF, GUEST = 65534, 50, 1234
ACCESS, DEFAULT = "system.posix_acl_access", "system.posix_acl_default"


def set_acl(path, name, *, guest, others=0):
    """Owner rw, GUEST as given, group nothing, in the kernel's own form."""
    entries = [(0x01, 6, -1), (0x02, guest, GUEST), (0x04, 0, -1), (0x10, 6, -1), (0x20, others, -1)]
    try:
        os.setxattr(path, name, struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries))
    except OSError:
        pytest.skip("this file system has no ACLs")


def access(path):
    status = path.stat()
    acl = os.getxattr(path, ACCESS) if ACCESS in os.listxattr(path) else None
    return status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode), acl


def write(path, **options):
    with replacing(path, **options) as file:
        file.write(b"new")
    assert path.read_bytes() == b"new"


@contextmanager
def unprivileged():
    if os.geteuid():
        yield
        return
    os.setegid(NOBODY)
    os.seteuid(NOBODY)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(0)


@pytest.fixture
def old():
    """A file in a folder that anyone can reach, unlike pytest's own."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        (path := Path(folder, "old.csv")).write_bytes(b"old")
        yield path


@as_root
@pytest.mark.parametrize("with_acl", [False, True])
def test_owner_group_mode_and_acl_are_kept(old, with_acl):
    os.chown(old, NOBODY, STAFF)
    old.chmod(0o640)
    if with_acl:
        set_acl(old, ACCESS, guest=4)
    before = access(old)
    write(old)
    assert access(old) == before


def test_a_folders_default_acl_reaches_only_new_files(old):
    old.chmod(0o640)
    before = access(old)
    set_acl(old.parent, DEFAULT, guest=6)
    write(old)
    write(new := old.with_name("new.csv"))
    write(private := old.with_name("private.csv"), private=True)
    assert access(old) == before and access(new)[3] and access(private)[2] == 0o600


@as_root
@pytest.mark.parametrize(("before", "after"), [(0o640, 0o600), (0o664, 0o644), (0o604, 0o600), (0o666, 0o666)])
def test_a_group_that_cannot_be_kept_gives_nobody_more(old, before, after):
    os.chown(old, NOBODY, STAFF)
    old.chmod(before)
    with unprivileged():
        write(old)
    assert access(old) == (NOBODY, NOBODY, after, None)


@pytest.mark.parametrize("failing", ["setxattr", "removexattr"])
def test_an_acl_that_cannot_be_kept_leaves_the_file_private(old, monkeypatch, failing):
    def refuse(*_):
        raise OSError(errno.ENOTSUP, "Operation not supported")

    set_acl(old, ACCESS, guest=0, others=4)
    set_acl(old.parent, DEFAULT, guest=6)
    monkeypatch.setattr(os, failing, refuse)
    write(old)
    assert access(old)[2] == 0o600


@pytest.mark.parametrize("unnamed", [True, False])
@pytest.mark.parametrize("name", ["n" * 251 + ".csv", "表" * 83 + "ab.csv"])
def test_the_longest_legal_name(tmp_path, monkeypatch, name, unnamed):
    if not unnamed:
        monkeypatch.delattr(os, "O_TMPFILE")
    write(tmp_path / name)
    write(tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("n" * 256, "too long. Choose a shorter name"),
        ("loop", "symbolic links. Mend the link"),
        ("absent/a.csv", "absent does not exist"),
        ("old.csv/a.csv", "Not a directory"),
        ("locked", "it is a folder"),
        ("locked/a.csv", "you may not make files there"),
        ("hidden/a.csv", "Permission denied"),
        ("old.csv", "it is read-only"),
    ],
)
def test_a_refusal_names_its_cause(old, name, words):
    old.with_name("loop").symlink_to("loop")
    old.with_name("locked").mkdir(0o555)
    old.with_name("hidden").mkdir(0o000)
    old.chmod(0o444)
    with unprivileged(), pytest.raises(WriteError, match=words) as raised:
        write(old.parent / name)
    assert "space" not in str(raised.value)


def test_a_change_during_the_writing_is_not_overwritten(old):
    with pytest.raises(ChangedOnDisk), replacing(old) as file:
        file.write(b"ours")
        write(old)
    assert old.read_bytes() == b"new" and list(old.parent.iterdir()) == [old]
