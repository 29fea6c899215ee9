import traceback
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import psycopg
import pytest

import satwidget as sw
from satwidget.cli import main
from tests.postgres import PASSWORD, Relay, free_port
from tests.samples import SECRET, encounters, ranked_notes, read_by_truth, topical_notes


def work_on(review):
    review.label(review.next().id, "Yes", "ünï 😀", fields={"Minutes": 7.5})
    review.defer(review.next().id)
    review.label(review.next().id, "No")
    review.undo()
    review.target = 0.9
    review.add_notes(pd.DataFrame({"id": ["z"], "text": ["new"], "score": [1e9], "enc": ["9"], "written": [None]}))
    review.import_labels(pd.DataFrame({"id": ["h"], "label": ["No"]}))
    review.label(review.next().id, "No")
    return review


def awkward(open_review, at):
    notes = encounters().assign(text=["nul \0 tab\t\\N back\\slash\r\n", None, *"😀defgh"])
    return work_on(open_review(notes, at=at, group="enc", date="written", fields={"Minutes": "number"}, reviewer="AB"))


def test_a_review_in_a_database_works_as_one_in_a_file_does(open_review, path, database):
    one, other = awkward(open_review, path), awkward(open_review, database)
    assert one.status() == other.status()
    assert one.to_frame(text=True).drop(columns="time").equals(other.to_frame(text=True).drop(columns="time"))
    assert one.history().drop(columns="time").equals(other.history().drop(columns="time"))
    assert [note.id for note in one.group(2)] == [note.id for note in other.group(2)] == ["a", "c", "f"]
    assert other.note("a").text.startswith("nul \0 tab")


def test_a_review_copied_to_a_database_and_back_is_whole(open_review, path, database):
    first, back = awkward(open_review, path), path.with_name("back.review")
    first.copy_to(database)
    assert main(["copy", database, str(back)]) == 0
    for copy in open_review(at=database, reviewer="AB"), open_review(at=back, reviewer="AB"):
        assert copy.history().equals(first.history())
        assert copy.to_frame(text=True).equals(first.to_frame(text=True))
        assert (copy.settings, copy.status()) == (first.settings, first.status())
        copy.label(copy.next().id, "Yes")
        assert copy.revision == first.revision + 2
    for taken in database, back:
        with pytest.raises(sw.SatwidgetError, match="there already"):
            first.copy_to(taken)


def test_a_learner_works_on_a_database(open_review, database):
    notes = topical_notes(300, 30)
    review = open_review(notes, at=database, keywords=["seizure"])
    read_by_truth(review, notes, 40)
    assert review.status().found > 15
    assert open_review(notes, at=database).status().reviewed == 40


@pytest.mark.parametrize(
    ("cut_at", "delivered"), [(b"LOCK TABLE", False), (b"INSERT", True), (b"COMMIT", False), (b"COMMIT", True)]
)
def test_a_dropped_connection_neither_loses_nor_doubles_a_label(open_review, database, cut_at, delivered):
    direct, port = open_review(ranked_notes(3), at=database), urlsplit(database).port
    with closing(Relay(port)) as relay, sw.Review(database.replace(str(port), str(relay.port), 1)) as review:
        note = review.next()
        relay.cut_at, relay.delivered = cut_at, delivered
        review.label(note.id, "Yes", revision=note.revision)
        assert (relay.cuts, review.status().found, review.next().rank) == (1, 1, 2)
    assert direct.history().event.tolist().count("labelled") == 1


def test_a_block_that_loses_its_connection_says_so_and_saves_nothing(open_review, database, postgres_server):
    review = open_review(ranked_notes(3), at=database)

    def block():
        with review.transaction(), psycopg.connect(postgres_server) as other:
            review.label(review.next().id, "Yes")
            other.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'satwidget'"
            )

    with pytest.raises(sw.SatwidgetError, match=r"was lost\. Nothing was changed"):
        block()
    assert (review.status().reviewed, review.next().rank) == (0, 1)


def test_a_colleague_needs_the_documented_grants_and_no_more(open_review, database, postgres_server):
    open_review(ranked_notes(3), at=database)
    schema, address = database.split("=")[1], database.replace("owner", "chart_review")
    docs = (Path(__file__).parents[2] / "docs" / "team.md").read_text(encoding="utf-8")
    with psycopg.connect(postgres_server, autocommit=True) as owner:
        owner.execute(f"CREATE ROLE chart_review LOGIN PASSWORD '{PASSWORD}'")
        with pytest.raises(sw.SatwidgetError, match=r"not a review|grants"):
            sw.Review(address)
        owner.execute(docs.split("```sql")[1].split("```")[0].replace("seizures", schema))
    review = open_review(at=address, criteria="New")
    review.label(review.next().id, "Yes")
    assert review.status().found == 1


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda url: url.replace(PASSWORD, PASSWORD + "x"), "refused the user name or the password"),
        (lambda url: url.replace(str(urlsplit(url).port), str(free_port()), 1), "cannot be reached"),
        (lambda url: url.replace("/postgres?", "/other?"), "no such database"),
        (lambda url: url.replace(PASSWORD, f"x@{PASSWORD}"), "%40"),
        (lambda url: url.split("@")[0], "not like"),
        (lambda url: url.replace("postgresql", "mysql"), "must be a file"),
        (lambda url: Path(url), "must be a file"),
        (lambda url: f"host=127.0.0.1 password={PASSWORD}", "must be a file"),
        (lambda url: url + '";DROP', "letters, digits"),
        (lambda url: url + "&sslmode=require", "encryption"),
        (lambda url: url + f"&colour={PASSWORD}", "option"),
        (lambda url: url.replace("/postgres?", f"/postgres&password={PASSWORD}?"), "not like"),
        (lambda url: url, "There is no review"),
    ],
)
def test_an_address_that_fails_is_explained_without_its_password(database, spoil, named):
    with pytest.raises(sw.SatwidgetError, match=named) as refusal:
        sw.Review(spoil(database))
    assert PASSWORD not in "".join(traceback.format_exception(refusal.value))


def test_the_password_is_in_nothing_that_a_review_shows_or_writes(open_review, database, tmp_path):
    review = open_review(ranked_notes(3), at=database)
    with pytest.raises(sw.SatwidgetError, match="NUL") as refusal:
        review.label(review.next().id, "Yes", f"{SECRET}\0")
    files = review.report(tmp_path / "report.html", trail=tmp_path / "trail.jsonl")
    shown = [review, review.name, vars(review), review.settings, refusal.value, *map(Path.read_bytes, files)]
    assert PASSWORD not in repr(shown)
    assert SECRET not in repr(shown)
