import json
import re
from base64 import b64decode
from unittest import mock

import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from satwidget._wording import were
from satwidget.cli import main
from satwidget.outputs.trail import link
from tests.samples import SECRET, falling_labels, ranked_notes, read_by_truth, read_on, topical_notes

HOSTILE = "<script>No</script>"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A confirmed review by a team, with an identifier planted wherever a user can put one."""
    folder, labels = tmp_path_factory.mktemp("report"), falling_labels(900, scale=40)
    notes = ranked_notes(900).assign(enc=lambda notes: notes.id + "g", pat=f"{SECRET}p", type="ED")
    extra = notes[:150].assign(id=lambda notes: notes.id + "x", score=-1e6, type=["ED"] * 100 + ["Letter"] * 50)
    pd.concat([notes, extra]).to_csv(folder / f"{SECRET}.csv", index=False)
    set_up = {"group": "enc", "patient": "pat", "kind": "type", "scope": {"kinds": "ED"}, "double": 0.3}
    set_up |= {"criteria": SECRET, "keywords": [SECRET], "known": notes.id[labels == 1][::3], "audit": 0.5}
    set_up |= {"labels": {"Yes": True, HOSTILE: False}, "fields": {f"{SECRET} field": "quote"}}
    path = folder / f"{SECRET}.review"
    for name, count in [("a", 800), ("b", 150)]:
        with (
            # With other coins, such a review is now and then not confirmed.
            mock.patch("satwidget.review.log.state.token_hex", return_value="s1"),
            sw.Review(path, folder / f"{SECRET}.csv", reviewer=SECRET + name, **set_up) as one,
            one.transaction(),
        ):
            for at in range(count):
                note = one.next()
                is_positive = labels[note.rank - 1] or (name == "b" and at % 50 == 30)
                one.label(note.id, "Yes" if is_positive else HOSTILE, SECRET, fields={f"{SECRET} field": SECRET})
    with sw.Review(path, reviewer=f"{SECRET}c") as review:
        for note in review.disputes():
            review.adjudicate(note.id, HOSTILE, SECRET)
        review.target = 0.7
        review.report(folder / "report.html", figures=folder / "figures", trail=folder / "trail.jsonl")
        yield review


def words_of(file):
    page = file.read_text(encoding="utf-8").split("<main>")[1]
    return " ".join(re.sub("<[^>]*>", " ", page).split())


def test_no_planted_identifier_is_in_the_report_its_figures_or_its_trail(finished):
    folder = finished.path.parent
    page = (folder / "report.html").read_text(encoding="utf-8")
    embedded = [b64decode(data) for data in re.findall('base64,([^"]*)', page)]
    figures = sorted((folder / "figures").iterdir())
    assert [file.stem for file in figures[::2]] == ["agreement", "flow", "gain", "saturation"]
    assert sorted(embedded) == sorted(file.read_bytes() for file in figures)
    assert {file.read_bytes()[:4] for file in figures} == {b"\x89PNG", b"<svg"}
    for content in [page.encode(), (folder / "trail.jsonl").read_bytes(), *embedded]:
        assert SECRET.encode() not in content
        assert folder.name.encode() not in content
    assert "<script" not in page
    assert not re.search(r'(src|href)="(?!data:)|url\((?!#)|@import', page)


def test_the_report_is_true_of_its_review(finished):
    words, status, agreement = words_of(finished.path.with_name("report.html")), finished.status(), finished.agreement()
    assert words.startswith("Confirmed: at least 70% of the positive encounters among these 900")
    for fact in [
        "1,050 notes imported",
        "50 notes out of scope",
        "100 grouped with another note",
        "100 encounters unread",
        "800 encounters read",
        f"{status.found} positive",
        "A team of 2 reviewers labelled 800 of the 900 encounters",
        "blind to the first label, labelled 150 of them",
        f"was {agreement.kappa}",
        f"{were(round(150 * (1 - agreement.same)))} settled by a third reviewer",
        "drawn at random",
        "the target of 70% is confirmed",
        "The target had at first been 80%",
        "labels as right",
        "Target moved from 80% to 70%",
        "Reviewer 3",
    ]:
        assert fact in words
    assert "active learning" not in words


@pytest.mark.parametrize(("learn", "order"), [(False, "in random order"), (True, "by active learning")])
def test_a_review_that_is_not_confirmed_says_so_first(open_review, tmp_path, learn, order):
    notes = topical_notes(200, 40)
    review = open_review(notes, learn=learn)
    assert words_of(review.report(tmp_path / "empty.html")[0]).startswith("Not confirmed.")
    read_by_truth(review, notes, 30)
    assert main(["report", str(review.path), str(tmp_path / "r.html"), "--trail", str(tmp_path / "t.jsonl")]) == 0
    words = words_of(tmp_path / "r.html")
    assert words.startswith("Not confirmed.")
    assert all(fact in words for fact in [order, "One reviewer", "is not confirmed", "agreement was not measured"])
    assert not any(other in words for other in ["Cohen", "Lewis", "drawn", "scope ("])
    assert not sw.verify(tmp_path / "t.jsonl").confirmed


def methods_of(review):
    words = words_of(review.report(review.path.with_suffix(".html"))[0])
    return words.split(" Methods ")[1].split("Figure 1.")[0]


def test_the_methods_say_how_each_record_came_to_be_read(open_review):
    notes = topical_notes(300, 60).assign(score=np.arange(300), enc=np.arange(300) // 2)
    review = open_review(notes, group="enc", known=notes.id[:38])
    read_by_truth(review, notes, 7)
    read_by_truth(open_review(audit=1), notes, 4)
    review.defer(review.next().id)
    review.label(review.to_frame(by="group").query("label.isna() and not deferred").id.iloc[0], "No")
    methods = methods_of(review)
    for fact in [
        "labelled 12 of the 150 encounters",
        "7 were offered in descending order of a model&#39;s scores, 4 were drawn at random",
        "1 was looked up out of turn",
        "Another 1 was deferred",
        "38 cases were given",
        "They stood for 19 of the encounters",
    ]:
        assert fact in methods
    assert not any(claim in methods for claim in ["each of which was offered", "Waudby", "Lewis"])


def test_the_methods_tell_apart_the_orders_that_a_review_has_had(open_review):
    notes = topical_notes(300, 60)
    review = open_review(notes, examples=notes.id[notes.label][:2])
    read_by_truth(review, notes, 12)
    read_by_truth(open_review(learn=False), notes, 5)
    methods = methods_of(review)
    assert "12 were offered by active learning" in methods
    assert "5 were offered in random order" in methods


def test_the_stop_is_recomputed_from_the_trail_alone(finished, capsys):
    trail = finished.path.with_name("trail.jsonl")
    fingerprint = words_of(finished.path.with_name("report.html")).split()[-1]
    found, status = sw.verify(trail), finished.status()
    assert (found.recall_bound, found.found, found.confirmed) == (status.recall_bound, status.found, True)
    assert main(["verify", str(trail), "--fingerprint", fingerprint]) == 0
    assert "70% is confirmed" in capsys.readouterr().out


def test_a_trail_follows_undone_labels_imports_and_added_notes(open_review, tmp_path):
    review, labels = open_review(ranked_notes(600)[::2], audit=0.7), falling_labels(600)
    read_on(review, labels, 40)
    review.undo()
    review.import_labels(pd.DataFrame({"id": [f"{SECRET}-500"], "label": ["Yes"]}))
    review.add_notes(ranked_notes(600))
    read_on(review, labels, 400)
    assert sw.verify(review.export_trail(tmp_path / "t.jsonl")[0]).recall_bound == review.status().recall_bound > 0.5


def rechained(lines):
    last = ""
    for number, line in enumerate(lines):
        line |= {"number": number} if "number" in line else {}
        last = line["hash"] = link(last, line)
    return lines


def changed(lines, at, **values):
    return [*lines[:at], lines[at] | values, *lines[at + 1 :]]


def first(lines, **values):
    return next(at for at, line in enumerate(lines) if values.items() <= line.items())


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda lines: changed(lines, first(lines, label="Yes"), label=HOSTILE), "was changed"),
        (lambda lines: changed(lines, 0, total=850), "Line 1 .* was changed"),
        (lambda lines: lines[:50] + lines[51:], "Event 50 is missing"),
        (lambda lines: lines[:-2] + lines[-1:], "was removed"),
        (lambda lines: lines[:-5], "cut short"),
        (lambda lines: lines[1:], "does not begin"),
        (lambda lines: rechained(changed(lines, first(lines, kind="adjudicated"), label="Yes")), "does not follow"),
        (lambda lines: rechained([line for line in lines if line.get("record") != 3]), "not the queue's next"),
        (lambda lines: rechained(changed(lines, 5, kind="undone", undoes=9999)), "cannot have come"),
        (lambda lines: rechained(changed(lines, 5, reviewer="Reviewer 9")), "not the one with that fingerprint"),
    ],
)
def test_a_changed_or_missing_event_is_noticed(finished, tmp_path, spoil, named):
    lines = list(map(json.loads, finished.path.with_name("trail.jsonl").read_text().splitlines()))
    fingerprint = lines[-2]["hash"]
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, spoil(lines))))
    with pytest.raises(sw.SatwidgetError, match=named):
        sw.verify(tmp_path / "t.jsonl", fingerprint=fingerprint)


def test_a_trail_survives_being_saved_on_windows(finished, tmp_path):
    trail = finished.path.with_name("trail.jsonl")
    (tmp_path / "t.jsonl").write_text(trail.read_text() + "\n", encoding="utf-8-sig", newline="\r\n")
    assert sw.verify(tmp_path / "t.jsonl") == sw.verify(trail)


def test_a_report_takes_only_html_and_writes_nothing_otherwise(open_review, tmp_path):
    review = open_review(ranked_notes(3))
    read_on(review, np.ones(3), 3)
    with pytest.raises(sw.SatwidgetError, match=r"\.jsonl"):
        review.report(tmp_path / "report.html", trail=tmp_path / "trail.csv")
    with pytest.raises(sw.SatwidgetError, match=r"\.html"):
        review.report(tmp_path / "report.pdf")
    assert list(tmp_path.iterdir()) == [review.path]
