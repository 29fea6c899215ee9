"""Drafts hold notes, so none may outlive its process. And a write that is refused says why."""

import errno
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

import satwidget as sw
from satwidget.outputs.tables import WRITERS
from tests.samples import SECRET, ranked_notes

posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")

#: Writes in every way at once, in a thread each, and stalls each when its notes are in a draft.
WRITER = """import os, sys, threading, satwidget as sw
from tests.samples import ranked_notes
path, folder = sys.argv[1:]
reviews = [sw.Review(path) for _ in range(4)]
writes = [
    lambda: reviews[0].export(f"{folder}/labels.csv", text=True),
    lambda: reviews[1].export(f"{folder}/labels.xlsx", text=True),
    lambda: reviews[2].export_annotations(f"{folder}/brat", "brat", ids=ranked_notes(5).id),
    lambda: reviews[3].copy_to(f"{folder}/copy.review"),
    lambda: sw.Review(f"{folder}/new.review", ranked_notes(5)),
]
stalled = threading.Semaphore(0)
def stall(*_):
    stalled.release()
    threading.Event().wait()
os.replace = stall
for write in writes:
    threading.Thread(target=write, daemon=True).start()
    assert stalled.acquire(timeout=60)
print("stalled", flush=True)
sys.stdin.read()
"""


@pytest.fixture
def review(open_review):
    review = open_review(ranked_notes(5))
    review.label(review.next().id, "Yes")
    return review


@pytest.fixture
def exports(tmp_path):
    (tmp_path / "exports").mkdir()
    return tmp_path / "exports"


@contextmanager
def stalled_writer(path, folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[1]}
    with subprocess.Popen([sys.executable, "-c", WRITER, path, folder], text=True, **pipes) as child:
        try:
            assert child.stdout.readline() == "stalled\n"
            yield
        finally:
            child.kill()


def files_in(folder):
    return {file for file in folder.rglob("*") if file.is_file()}


def make_old(folder, *, hours):
    then = time.time() - hours * 3600
    for path in [folder, *folder.rglob("*")]:
        os.utime(path, (then, then))


def test_drafts_stay_while_their_process_lives_and_go_when_a_review_is_next_opened(review, exports, cache_folder):
    with stalled_writer(review.path, exports):
        drafts = files_in(exports)
        contents = [file.read_bytes() for file in drafts if file.name != "lock"]
        assert sum(SECRET.encode() in content or content.startswith(b"PK") for content in contents) >= 5
        make_old(exports, hours=100)
        sw.Review(review.path).close()
        assert files_in(exports) - {*review.export(exports / "other.csv")} == drafts
    sw.Review(review.path).close()
    assert {path.name for path in exports.rglob("*")} == {"other.csv", "brat"}
    assert not files_in(cache_folder)


def leftover(folder, machine, process):
    """A draft whose process had the lock, and has it no more."""
    draft = folder / f"satwidget-{machine}-{process}-00000000.partial"
    draft.mkdir()
    (draft / "lock").write_text("locked")
    (draft / "0.partial").write_text(SECRET)
    return draft


def test_a_leftover_goes_with_the_next_write_there_even_if_its_process_number_is_in_use_again(review, exports):
    from satwidget._processes import this_machine

    leftover(exports, this_machine(), os.getpid())
    assert review.export(exports / "labels.csv") == list(exports.iterdir())


def test_the_leftover_of_another_machine_or_a_restarted_container_goes_after_an_hour(review):
    draft = leftover(review.path.parent, "00000000", 1)
    sw.Review(review.path).close()
    assert draft.exists()
    make_old(draft, hours=2)
    sw.Review(review.path).close()
    assert not draft.exists()


def test_what_an_older_release_left_goes_after_a_day_and_a_persons_own_files_never(review, exports):
    (exports / "labels.xlsx.k3_x9q0z.partialm2n4b6v8").mkdir()
    left = ["labels.csv.k3_x9q0z.partial", "a.review.k3_x9q0z.partial", "labels.xlsx.k3_x9q0z.partialm2n4b6v8/tmp1"]
    own = ["notes.partial", "labels.csv.partial", "labels.csv.20240131.partial", "film.mkv.k3_x9q0z.partial"]
    for name in left + own:
        (exports / name).touch(0o600)
    own.append("labels.csv.original.partial")
    (exports / own[-1]).touch()
    (exports / own[-1]).chmod(0o644)
    review.export(exports / "labels.csv")
    assert len(files_in(exports)) == len(left) + len(own) + 1
    make_old(exports, hours=25)
    review.export(exports / "labels.csv")
    assert {path.name for path in exports.iterdir()} == {*own, "labels.csv"}


def test_an_export_needs_no_cache_folder(review, exports, cache_folder):
    for folder in list(cache_folder.iterdir()):
        folder.rename(cache_folder / "moved")
        folder.touch()
    assert review.export(exports / "labels.csv") == list(exports.iterdir())
    sw.Review(review.path).close()


@posix
@pytest.mark.parametrize(("shared", "mode"), [(0o755, 0o700), (0o2770, 0o770), (0o1777, 0o700)])
def test_a_draft_is_owner_only_yet_a_team_can_clear_it_away(review, exports, monkeypatch, shared, mode):
    exports.chmod(shared)
    modes = []
    monkeypatch.setitem(WRITERS, ".csv", lambda _, to: modes.extend([to.stat(), to.parent.stat()]))
    review.export(exports / "labels.csv")
    assert [status.st_mode & 0o777 for status in modes] == [0o600, mode]


def test_no_folder_is_made_in_the_way_that_shuts_a_team_out_on_windows(open_review, exports, monkeypatch):
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode=0o777: (modes.append(mode), mkdir(path, mode)))
    review = open_review(ranked_notes(30), learn=True)
    review.label(review.next().id, "Yes")
    review.export(exports / "labels.xlsx")
    review.export_annotations(exports / "brat", "brat", ids=[f"{SECRET}-0"])
    assert modes
    assert 0o700 not in modes
    assert os.name == "nt" or (exports / "brat").stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(
    ("code", "advice", "wrong"),
    [
        (errno.ENOSPC, "Make room", "may write"),
        (errno.EDQUOT, "quota", "may write"),
        (errno.EACCES, "may write", "room"),
        (errno.EROFS, "read-only", "room"),
        (errno.EIO, "can be reached", "room"),
    ],
)
def test_a_refused_write_gets_the_advice_for_its_cause_and_names_no_note(
    review, exports, monkeypatch, code, advice, wrong
):
    write = Path.write_bytes

    def refuse_notes(file, content):
        if SECRET.encode() in content:
            raise OSError(code, os.strerror(code), str(file))
        return write(file, content)

    monkeypatch.setattr(Path, "write_bytes", refuse_notes)
    with pytest.raises(sw.SatwidgetError, match=advice) as refusal:
        review.export_annotations(exports / "brat", "brat", ids=[f"{SECRET}-0"])
    assert wrong not in str(refusal.value)
    assert SECRET not in str(refusal.value)
    assert not files_in(exports)


def test_files_that_belong_together_do_not_appear_when_a_folder_has_the_name_of_one(review, exports):
    (exports / "labels.csv").mkdir()
    with pytest.raises(sw.SatwidgetError, match="a folder has that name"):
        review.export(exports / "labels.csv", format="redcap")
    assert not files_in(exports)
