import errno
import os

import pytest

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.writing import check_writable, write_files

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and POSIX permissions")


def test_a_rewritten_file_keeps_its_links_and_its_permissions(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    write_files({link: "new"})
    assert (link.is_symlink(), file.read_text(), file.stat().st_mode & 0o777) == (True, "new", 0o600)


@pytest.mark.parametrize("write", [check_writable, lambda path: write_files({path: "new"})])
def test_a_pipe_is_never_swapped_for_a_file(tmp_path, write):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(CardsearchError, match="not an ordinary file"):
        write(pipe)
    assert pipe.is_fifo()


def test_a_new_file_has_the_usual_permissions(tmp_path):
    (tmp_path / "usual").touch()
    write_files({tmp_path / "new": "new"})
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_a_full_disk_changes_no_file_and_leaves_no_part(tmp_path, monkeypatch):
    def fsync(descriptor):
        if os.fstat(descriptor).st_size > 10:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    (tmp_path / "small").write_text("old")
    with pytest.raises(CardsearchError) as refusal:
        write_files({tmp_path / "small": "new", tmp_path / "large": "new" * 10})
    assert str(refusal.value).startswith(f"{tmp_path / 'large'}: cannot be written (No space left on device).")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"small": "old"}


def test_a_file_that_cannot_be_replaced_leaves_all_of_them_old(tmp_path, monkeypatch):
    def replace(source, target, usual=os.replace):
        if target.name == "open":
            raise PermissionError(errno.EACCES, "Access is denied")
        usual(source, target)

    monkeypatch.setattr(os, "replace", replace)
    for name in ("first", "open"):
        (tmp_path / name).write_text("old")
    with pytest.raises(CardsearchError, match=r"open: cannot be written \(Access is denied\).*has the file open"):
        write_files({tmp_path / name: "new" for name in ("first", "fresh", "open", "last")})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"first": "old", "open": "old"}
