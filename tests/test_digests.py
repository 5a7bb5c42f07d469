import os

from support import write

from pdqpp.digests import content_digest


def test_a_folder_of_one_file_is_not_taken_for_that_file(tmp_path, monkeypatch):
    monkeypatch.setattr("pdqpp.digests._CLOCK_TICK", -(10**9))
    path = write(tmp_path / "folder" / "file", "x")
    assert content_digest(path, tmp_path) != content_digest(path.parent, tmp_path)


def test_a_digest_follows_the_contents_and_not_the_dates(tmp_path):
    found = []
    for text in ("x = 1", "x = 1", "x = 2"):
        path = write(tmp_path / "file", text)
        os.utime(path, (0, 0))
        found.append(content_digest(path, tmp_path / "memory"))
    assert found[0] == found[1] != found[2]
