"""The learner's cache may be damaged, shared, deleted or forbidden, and the order stays the same."""

import errno
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from satwidget.ranking.features import Features
from satwidget.review.queue.cache import Cache
from satwidget.store import store_at
from tests.samples import topical_notes

NOTES = topical_notes(120, 12)

posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")


@pytest.fixture
def home(path):
    return path.with_name("study.review.features")


@pytest.fixture
def builds(monkeypatch):
    """Grows by one with each build of the features."""
    builds, build = [], Features.of
    monkeypatch.setattr(Features, "of", lambda *arguments: (builds.append(1), build(*arguments))[1])
    return builds


def cache_of(path, texts=NOTES.text, read=None):
    notes = pd.DataFrame({"checksum": pd.util.hash_pandas_object(texts) % 2**32})
    return Cache(store_at(path, "The review"), notes, read or (lambda row: texts[row:]))


def numbers_in(features):
    parts = {**features.basis.arrays(), **Features.stacked([features]).arrays()}
    return [np.asarray(part).tobytes() for part in parts.values()]


def change_byte(file, at):
    content = bytearray(file.read_bytes())
    content[at] ^= 0x04
    file.write_bytes(content)


def first_offer(path, **arguments):
    with sw.Review(path, **arguments) as review:
        return review.next().id


DAMAGE = {
    "a changed byte": lambda file: change_byte(file, file.stat().st_size // 2),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:-4]),
    "empty": lambda file: file.write_bytes(b""),
    "missing": Path.unlink,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_features_with_any_file_damaged_are_made_again(path, home, builds, damage):
    numbers = numbers_in(cache_of(path).features())
    for count, name in enumerate([file.name for file in home.glob("*/*")], 2):
        DAMAGE[damage](next(home.glob(f"*/{name}")))
        assert (numbers_in(cache_of(path).features()), len(builds)) == (numbers, count)
    assert len(list(home.iterdir())) == 1


def test_a_review_with_a_damaged_cache_offers_the_same_note(path, home, builds):
    offered = first_offer(path, notes=NOTES, keywords=["seiz"], examples=NOTES.id[NOTES.label][:2])
    assert (first_offer(path), len(builds)) == (offered, 1)
    change_byte(next(home.glob("*/terms")), 3)
    assert (first_offer(path), len(builds)) == (offered, 2)


def test_files_from_the_cache_of_other_notes_are_not_used(path, home):
    other, texts = path.with_name("other.review"), NOTES.text[::-1].reset_index(drop=True)
    expected = numbers_in(cache_of(path).features()), cache_of(path).keyword_hints(["seiz"]).tolist()
    cache_of(other, texts).features()
    cache_of(other, texts).keyword_hints(["seiz"])
    for pattern in "parts.npz", "terms", "checksums", "*keywords*":
        for theirs in other.with_name("other.review.features").rglob(pattern):
            shutil.copyfile(theirs, next(home.rglob(pattern)))
    assert (numbers_in(cache_of(path).features()), cache_of(path).keyword_hints(["seiz"]).tolist()) == expected


def test_no_changed_byte_alters_the_keyword_hints(path, home):
    cache = cache_of(path, NOTES.text[:8])
    cache.features()
    hints = cache.keyword_hints(["seiz", "a"]).tolist()
    file = next(home.rglob("*keywords*"))
    intact = file.read_bytes()
    for at in range(0, len(intact), 3):
        file.write_bytes(intact)
        change_byte(file, at)
        assert cache.keyword_hints(["seiz", "a"]).tolist() == hints


def test_the_features_of_an_older_release_are_cleared_away(path, home):
    for name in "0123456789abcdef", "0123456789abcdef-01234567", "tmpk3_x9q0z":
        (home / name).mkdir(parents=True)
        os.utime(home / name, (0, 0))
    cache_of(path).features()
    assert len(list(home.iterdir())) == 1


def test_added_notes_cost_only_their_own_reading_until_they_are_many(path, home, builds, monkeypatch):
    monkeypatch.setattr("satwidget.review.queue.cache.FEW_NOTES", 0)
    texts = pd.concat([NOTES.text[:100], NOTES.text[:20]], ignore_index=True)

    def opened(count):
        read = []
        cache = cache_of(path, texts[:count], lambda row: (read.append(count - row), texts[row:count])[1])
        return cache.features(), cache.keyword_hints(["seiz"]), read

    opened(100)
    assert [opened(count)[2] for count in (104, 110, 110)] == [[4, 4], [6, 6], []]
    change_byte(file := next(home.glob("*-added.npz")), file.stat().st_size // 2)
    features, hints, read = opened(110)
    old, new = np.arange(10), np.arange(100, 110)
    assert (read, len(builds), (features.terms[old] != features.terms[new]).nnz) == ([10], 1, 0)
    assert features.meanings[new] == pytest.approx(features.meanings[old], abs=0.01)
    assert hints[new].tolist() == hints[old].tolist()
    assert (len(opened(111)[0]), len(builds), list(home.glob("*-added.npz"))) == (111, 2, [])


def test_a_kernel_that_builds_while_another_does_breaks_neither(path, home):
    others = []

    def read(row):
        if not others:
            others.append(cache_of(path).features())
        return NOTES.text

    assert numbers_in(cache_of(path, read=read).features()) == numbers_in(others[0])
    assert len(list(home.iterdir())) == 1


def test_kernels_that_start_at_the_same_moment_all_get_the_features(path):
    start = Barrier(4)

    def build(_):
        start.wait(60)
        return numbers_in(cache_of(path).features())

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(build, range(4))
    assert others == [first] * 3


def test_a_rebuild_leaves_alone_the_features_that_another_kernel_has_mapped(path, home):
    mapped = cache_of(path).features()
    numbers = numbers_in(mapped)
    next(home.glob("*/parts.npz")).write_bytes(b"")
    assert numbers_in(cache_of(path).features()) == numbers
    cache_of(path, NOTES.text[:60]).features()
    assert numbers_in(mapped) == numbers


@posix
def test_the_cache_may_be_deleted_during_a_build(path, home):
    deletions = [home]

    def read(row):
        if deletions:
            shutil.rmtree(deletions.pop())
        return NOTES.text

    assert len(cache_of(path, read=read).features()) == len(NOTES)


KILLED = """import os, sys, numpy, satwidget as sw
from tests.samples import topical_notes
numpy.savez = lambda *_, **__: os._exit(9)
sw.Review(sys.argv[1], topical_notes(120, 12)).next()"""


def test_a_killed_build_goes_when_the_review_is_next_opened(path, home):
    assert subprocess.run([sys.executable, "-c", KILLED, path], cwd=Path(__file__).parents[3]).returncode == 9
    assert list(home.rglob("terms"))
    sw.Review(path, learn=False).close()
    assert not list(home.iterdir())


def refuse_folders(monkeypatch, code, where):
    """The system's refusal is imitated, since no permission holds for root, and Windows has other ones."""
    mkdir = os.mkdir

    def refusing(path, *mode):
        if where(Path(path)):
            raise OSError(code, os.strerror(code))
        mkdir(path, *mode)

    monkeypatch.setattr(os, "mkdir", refusing)


def test_reviewers_who_may_not_write_to_the_cache_share_a_second_one(path, home, builds, monkeypatch):
    home.mkdir()
    refuse_folders(monkeypatch, errno.EACCES, lambda folder: folder.parent == home)
    assert first_offer(path, notes=NOTES, keywords=["seiz"]) == first_offer(path)
    assert (len(builds), len(list(path.parent.glob("study.review.features-2/*")))) == (1, 2)


def test_a_reviewer_who_may_write_no_cache_is_told_so_and_carries_on(path, monkeypatch, capsys):
    refuse_folders(monkeypatch, errno.EACCES, lambda folder: ".features" in str(folder))
    assert first_offer(path, notes=NOTES, keywords=["seiz"])
    assert "may not write" in capsys.readouterr().err
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EIO])
def test_only_a_full_disk_is_answered_with_make_room(path, monkeypatch, code):
    refuse_folders(monkeypatch, code, lambda folder: ".features" in str(folder))
    with pytest.raises(sw.SatwidgetError, match="learn=False") as refusal:
        first_offer(path, notes=NOTES)
    assert ("Make room" in str(refusal.value)) == (code == errno.ENOSPC)


@posix
def test_the_cache_belongs_to_the_reviews_group_and_not_to_the_builders(path, home):
    groups = {12345} if os.geteuid() == 0 else set(os.getgroups()) - {os.getegid()}
    if not groups:
        pytest.skip("This account has only one group")
    sw.Review(path, NOTES, learn=False).close()
    shutil.chown(path, group=min(groups))
    path.chmod(0o660)
    first_offer(path, learn=True, keywords=["seiz"])
    rights = {(part.stat().st_gid, part.stat().st_mode & 0o777) for part in [home, *home.rglob("*")]}
    assert rights == {(min(groups), 0o660), (min(groups), 0o770)}
