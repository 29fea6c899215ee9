"""A pre-reading loses nothing, guides the order, and is never a label."""

import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from satwidget.prereading import Answer
from satwidget.widgets.channel import as_json
from tests.samples import SECRET, ranked_notes, read_by_truth, read_to_the_stop, run_sql, topical_notes

FIELDS = {"Minutes": {"kind": "number", "max": 60}, "Side": ["Left", "Right"], "Evidence": "quote"}
#: No word tells the positives apart, so only a reader can.
BLIND = topical_notes(400, 0).assign(label=np.arange(400) % 10 == 3)
TRUTH = dict(zip(BLIND.text, BLIND.label, strict=True))


class Recorder:
    def __init__(self, answer=lambda text: Answer(0.37, "text", {"Minutes": 5})):
        self.texts, self.questions, self._answer = [], [], answer

    def __call__(self, text, question):
        self.texts.append(text)
        self.questions.append(question)
        return self._answer(text)


def oracle(text, question):
    return Answer(TRUTH[text])


def report_of(review, folder):
    review.report(folder / "report.html", trail=folder / "trail.jsonl")
    return " ".join(re.sub("<[^>]*>", " ", (folder / "report.html").read_text(encoding="utf-8")).split())


def test_the_best_unread_records_are_asked_once_for_each_model_and_question(open_review, place):
    review, reader = open_review(ranked_notes(30), at=place, criteria="A fit", fields=FIELDS), Recorder()
    review.label(review.next().id, "No")
    assert review.preread(reader, top=5).answered == 5
    assert reader.texts == [f"{SECRET} text {at}" for at in range(1, 6)]
    assert ("A fit" in reader.questions[0], list(reader.questions[0].fields)) == (True, list(FIELDS))

    def asked(**arguments):
        return open_review(at=place).preread(reader, **{"top": 5, **arguments}).answered

    assert (asked(), asked(top=8), asked(name="another"), asked()) == (0, 3, 5, 0)
    review.codebook.criteria = "A long fit"
    assert (review.answers.model, review.answers.suggestion(f"{SECRET}-1"), asked()) == (None, None, 5)
    review.codebook.criteria = "A fit"
    assert (asked(), review.answers.model) == (0, "Recorder")


def test_every_note_of_a_group_is_asked_about_and_no_empty_one(open_review):
    notes = ranked_notes(9).assign(enc=list("abcabcabc"))
    notes.loc[3, "text"] = ""
    open_review(notes, group="enc").preread(reader := Recorder(), top=2)
    assert [text.split()[-1] for text in reader.texts] == ["0", "6", "1", "4", "7"]


def test_two_lambdas_are_two_models_and_so_are_two_settings_of_one_function(open_review):
    review = open_review(ranked_notes(3))
    readers = lambda text, question: Answer(0.2), lambda text, question: Answer(0.8)
    assert [review.preread(reader).answered for reader in (*readers, readers[0])] == [3, 3, 0]
    settings = [partial(lambda text, question, level: Answer(level), level=level) for level in (0.3, 0.7, 0.3)]
    assert [review.preread(reader).answered for reader in settings] == [3, 3, 0]


def test_answers_follow_a_renamed_label_field_or_choice(open_review):
    review = open_review(ranked_notes(3), criteria="A fit", fields=FIELDS)
    review.preread(reader := Recorder(lambda text: Answer(1, fields={"Minutes": 5, "Side": "Left"})))
    review.codebook.rename("Yes", "Case")
    assert review.preread(reader).answered == 0
    review.codebook.rename_field("Side", "Limb")
    review.codebook.rename("Left", "L", field="Limb")
    assert review.answers.suggestion(f"{SECRET}-0").fields == {"Minutes": 5, "Limb": "L"}
    assert review.answers.to_frame(text=True).fields[0] == {"Minutes": 5, "Limb": "L"}
    review.codebook.criteria = "Label a fit as case."
    review.preread(reader)
    assert "labelled “Case”" in reader.questions[-1]


KILLED = """import os, sys, satwidget as sw
def reader(text, question):
    return os._exit(9) if text.endswith(" 7") else sw.prereading.Answer(0.5)
sw.Review(sys.argv[1]).preread(reader)"""


def test_a_kill_loses_no_answer(open_review, path):
    open_review(ranked_notes(10)).close()
    assert subprocess.run([sys.executable, "-c", KILLED, path], env=os.environ).returncode == 9
    outcome = open_review().preread(Recorder(), name="reader")
    assert (outcome.stored, outcome.answered) == (7, 3)


def test_an_interrupt_keeps_the_answers_and_puts_them_to_use(open_review):
    def interrupted(text, question):
        if text.endswith(" 4"):
            raise KeyboardInterrupt
        return Answer(text.endswith(" 3"))

    review = open_review(ranked_notes(10))
    with pytest.raises(KeyboardInterrupt):
        review.preread(interrupted)
    assert review.next().id == f"{SECRET}-3"


def test_a_note_that_fails_is_counted_and_asked_again_but_a_reader_that_always_does_is_stopped(open_review):
    def fussy(text):
        if text.endswith(" 2"):
            raise KeyError(text)
        return 0.5 if text.endswith(" 3") else Answer(90 if text.endswith(" 4") else 0.5)

    review = open_review(ranked_notes(40))
    outcome = review.preread(Recorder(fussy), top=6)
    assert (outcome.answered, list(outcome.failed.values())) == (3, [1, 1, 1])
    assert (SECRET in repr(outcome), "KeyError" in repr(outcome), "write 0.9" in repr(outcome)) == (False, True, True)
    assert review.preread(Recorder(), top=6).answered == 3
    with pytest.raises(sw.SatwidgetError, match="ZeroDivisionError"):
        review.preread(broken := Recorder(lambda text: 1 / 0))
    assert len(broken.texts) == 10


@pytest.mark.parametrize(
    "arguments",
    [
        {"reader": "gpt"},
        {"reader": Recorder},
        {"reader": lambda text: Answer(1)},
        {"top": -1},
        {"top": 0.5},
        {"name": "a\nb"},
        {"learn": "no"},
    ],
)
def test_wrong_arguments_change_nothing(open_review, arguments):
    review = open_review(ranked_notes(3))
    with pytest.raises(sw.SatwidgetError):
        review.preread(**{"reader": Recorder(), **arguments})
    assert review.revision == 1


def test_good_answers_bring_the_positives_forward_also_for_a_colleague_until_they_are_set_aside(open_review):
    colleague, review = open_review(BLIND, reviewer="B", audit=0), open_review(reviewer="A")
    colleague.next()
    review.preread(oracle)
    assert (review.status().reviewed, review.to_frame().label.count()) == (0, 0)
    read_by_truth(colleague, BLIND, 21)
    assert review.status().found >= 19
    review.answers.set_aside()
    read_by_truth(review, BLIND, 20)
    assert (review.status().found < 30, review.answers.model) == (True, None)


def test_answers_that_disagree_with_the_labels_lose_their_weight(open_review):
    notes = topical_notes(400, 40)
    truth, review = dict(zip(notes.text, notes.label, strict=True)), open_review(notes, audit=0, keywords=["seiz"])
    review.preread(lambda text, question: Answer(not truth[text]))
    read_by_truth(review, notes, 100)
    assert review.status().found >= 33
    assert "answers_weight" not in review.history().query("event == 'retrained'").detail.iloc[-1]


def test_a_reader_that_misses_positives_cannot_bring_a_false_stop_and_the_report_gives_its_role(
    open_review, tmp_path, fixed_seed
):
    missed = set(BLIND.text[BLIND.label][::2])
    review = open_review(BLIND, criteria="A fit", fields=FIELDS)
    review.preread(lambda text, question: Answer(TRUTH[text] and text not in missed), name="<b>half</b>")
    review.answers.verdict(review.next().id)
    assert read_to_the_stop(review, BLIND).found >= 32
    report = report_of(review, tmp_path)
    assert "“&lt;b&gt;half&lt;/b&gt;” answered the review&#39;s question for 400 notes. The answers helped" in report
    assert "asked for on 1 note." in report
    assert sw.verify(tmp_path / "trail.jsonl").confirmed


def test_a_fixed_order_stays_if_that_is_asked_for(open_review, capsys):
    review = open_review(ranked_notes(10))
    review.preread(Recorder(lambda text: Answer(text.endswith("9"))), learn=False)
    assert (review.next().id, review.settings.learn, capsys.readouterr().err) == (f"{SECRET}-0", False, "")


def test_a_fixed_order_stays_once_known_cases_rest_on_it(open_review, capsys):
    review = open_review(ranked_notes(10), known=[f"{SECRET}-5"])
    review.label(review.next().id, "No")
    assert (review.preread(Recorder()).answered, review.settings.learn) == (9, False)
    assert "only shown" in capsys.readouterr().err


def test_only_what_the_note_and_the_fields_bear_out_is_kept_and_nothing_is_saved_unasked(open_review):
    given = {"Minutes": 61, "Side": "left ", "Evidence": "made up", "Other": 1}
    review = open_review(ranked_notes(2), fields=FIELDS)
    outcome = review.preread(Recorder(lambda text: Answer(1, "TEXT 0", given)))
    first, second = (review.answers.suggestion(f"{SECRET}-{at}") for at in (0, 1))
    assert (first.quote, second.quote, first.fields) == ((7, 13), None, {"Side": "Left"})
    assert (sorted(outcome.dropped.values()), b"made up" in review.path.read_bytes()) == ([1, 2, 2, 2], False)
    review.label(f"{SECRET}-0", "Yes")
    assert review.note(f"{SECRET}-0").fields == {}
    assert review.answers.to_frame(text=True).quote.tolist() == ["text 0", pd.NA]


def test_the_verdict_reaches_the_pane_only_when_it_is_asked_for_and_that_is_logged(open_review):
    review = open_review(ranked_notes(5), fields=FIELDS)
    review.preread(Recorder())
    pane = review.pane()
    note = as_json(pane.answer_hello("view"))["queue"]["next"]
    assert note["suggested"] == {"model": "Recorder", "quote": [7, 11], "fields": {"Minutes": 5}}
    assert "0.37" not in str(note)
    assert pane.answer_verdict(note["id"]) == 0.37
    assert review.history()[["event", "id"]].iloc[-1].tolist() == ["verdict shown", note["id"]]


def test_a_second_reviewer_sees_nothing_before_or_after_their_label(open_review):
    first = open_review(ranked_notes(5), reviewer="A", double=1, fields=FIELDS)
    first.preread(Recorder())
    first.label(id := first.next().id, "Yes")
    second = open_review(reviewer="B")
    for _ in range(2):
        assert (second.answers.suggestion(id), second.pane().answer_note(id).suggested) == (None, None)
        with pytest.raises(sw.SatwidgetError, match="second reviewer"):
            second.answers.verdict(id)
        assert id not in second.answers.to_frame().id.tolist()
        second.label(id, "No")
    assert first.answers.verdict(id) == 0.37


def test_an_answer_does_not_tell_a_draw_from_a_ranked_record(open_review):
    review = open_review(ranked_notes(50), audit=0.5)
    review.preread(Recorder(), top=5)
    id = review.next().id
    assert review.answers.suggestion(id) is None
    with pytest.raises(sw.SatwidgetError, match="audit"):
        review.answers.verdict(id)


def test_a_withdrawn_note_loses_its_answers_and_is_not_sent(open_review, place, tmp_path):
    def withdrawing(text):
        if text.endswith(" 1"):
            colleague.codebook.withdraw([f"{SECRET}-{at}" for at in (0, 1, 2)])
        return Answer(0.5, fields={"Remark": f"zqz{text[-1]}"})

    review = open_review(ranked_notes(4), at=place, fields={"Remark": "text"})
    colleague, reader = open_review(at=place, reviewer="B"), Recorder(withdrawing)
    review.preread(reader)
    review.copy_to(copy := tmp_path / "copy.review")
    assert [text[-1] for text in reader.texts] == ["0", "1", "3"]
    assert open_review(at=copy).answers.to_frame(text=True).fields.tolist() == [{"Remark": "zqz3"}]
    assert set(re.findall(rb"zqz\d", (review.path or copy).read_bytes())) == {b"zqz3"}


@pytest.mark.parametrize("name", ["format-3", "format-3-patients"])
def test_a_review_in_an_older_format_can_be_preread(open_review, path, name):
    run_sql(path, (Path(__file__).parents[2] / "stored" / f"{name}.sql").read_text(encoding="utf-8"))
    review = open_review()
    assert review.preread(Recorder()).answered == len(open_review().answers.to_frame()) > 0
    assert review.next()


@pytest.mark.parametrize(
    "content",
    [
        "id,probability,quote,Minutes,Side\nS-0,0.25,text 0,4.5,Left\nS-1,1,,,\nS-2,,,,\nS-9,0,,,\n",
        "Made\n\nID;Answer;Quote;minutes;SIDE\nS-0;25%;;4,5;left\n\nS-1;Yes;;many;Up\nS-2;NA;;;\nS-9;no;;;\n",
    ],
)
def test_answers_are_imported_as_people_save_them(open_review, tmp_path, content):
    (tmp_path / "answers.csv").write_text(content.replace("S-", f"{SECRET}-"))
    review = open_review(ranked_notes(4), fields=FIELDS)
    receipt = review.answers.import_table(tmp_path / "answers.csv", model="theirs")
    answers = review.answers.to_frame(text=True)
    assert (receipt.kept, receipt.left_out["without a probability"], answers.probability.tolist()) == (2, 1, [0.25, 1])
    assert answers.fields.tolist() == [{"Minutes": 4.5, "Side": "Left"}, {}]
    assert review.next().id == f"{SECRET}-1"
    assert "for 2 notes. All of those answers were made elsewhere" in report_of(review, tmp_path)
    review.preread(Recorder(), name="theirs")
    assert "for 4 notes. Some of those answers were made elsewhere" in report_of(review, tmp_path)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"id": ["a"], "probability": [90]}, "from 0 to 1"),
        ({"id": ["a"], "probability": [SECRET]}, "not yes, no or a number"),
        ({"id": ["a"], "probability": [0.95], "answer": ["No"]}, "confidence"),
        ({"id": ["a", "a"], "probability": [0, 1]}, "one answer for each note"),
        ({"id": ["z"], "probability": [1]}, "same cohort"),
        ({"id": ["a"], "other": [1]}, "probability="),
    ],
)
def test_a_wrong_table_of_answers_is_refused_whole(open_review, table, cause):
    review = open_review(ranked_notes(2).assign(id=["a", "b"]))
    with pytest.raises(sw.SatwidgetError, match=cause) as refusal:
        review.answers.import_table(pd.DataFrame(table), model="theirs")
    assert (review.revision, SECRET in str(refusal.value)) == (1, False)
