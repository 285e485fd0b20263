import pytest

from chapter_code._core.files import replacing


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "notes"
    path.write_bytes(b"old")
    with pytest.raises(OSError, match="full"), replacing(path) as file:
        file.write(b"ne")
        raise OSError("disk full")
    assert [(p.name, p.read_bytes()) for p in tmp_path.iterdir()] == [("notes", b"old")]
