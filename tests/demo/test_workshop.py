"""Each notebook is run with its solutions, and what its page says is held against what its cells print."""

import re

import pytest

import satwidget as sw
from tests.demo.pages import NOTEBOOKS, run_twice

# One worker takes the lessons in order, as a student does, since each finds the files of those before.
pytestmark = pytest.mark.xdist_group("workshop")

STATUS = r"([\d,]+) read, (\d+) positive"
REVEALED = r"There are (\d+) positive encounters, and the review missed (\d+)"


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """Gives a notebook as it stands after each cell was run once, and after each was run again."""
    folder = tmp_path_factory.mktemp("workshop")
    (folder / "workshop-seed.txt").write_text("class")
    return lambda name: run_twice(NOTEBOOKS / f"{name}.ipynb", folder)


def test_in_the_first_review_most_positives_come_early_and_the_proof_takes_the_reading(pages):
    once, twice = pages("workshop-1-first-review")
    for page in once, twice:
        [[read, found]] = page.numbers("read_on(review, 150)", STATUS)
        [[read_in_all, found_in_all]] = page.numbers("read_on(review)", STATUS)
        assert "Keep reading" in page.output("read_on(review, 150)")
        assert "Confirmed" in page.output("read_on(review)")
        assert page.says("several hundred more encounters, and they held few positives or none")
        assert read == 150
        assert 300 < read_in_all - read < 900
        assert found_in_all - found < found / 5
        assert "first.xlsx" in page.output("export")
    assert "has given 150 label(s) already" in twice.output("read_on(review, 150)")


def test_only_the_audit_sees_a_blind_spot_and_each_proof_is_priced(pages):
    tried = r"(\d+) of 40 reach 80%\. On average: ([\d,]+) read"
    for page in pages("workshop-2-when-to-stop"):
        [[in_a_row, _]] = page.numbers("count=50)", tried)
        [[forecast, forecast_read]] = page.numbers("by_forecast", tried)
        [[audit, audit_read]] = page.numbers("with_audit", tried)
        assert in_a_row == 0
        assert forecast <= 2 < 38 <= audit
        assert 2 * forecast_read < audit_read < 4000

        assert page.says("Only 3,500 works, and it does so by reading all 4,000")
        *shorter, longest = page.numbers("count=3500", tried)
        assert [reached <= 2 for reached, _ in shorter] == [True, True]
        assert longest == [40, 4000]

        [everything, hours], [to_the_depth, _] = page.numbers("400_000", r"^audit +(\d+) +([\d.]+)")
        [known, _] = page.numbers("400_000", r"^known cases +(\d+)")
        assert page.says(f"{everything:,.0f} notes, or over {hours // 1000:.0f},000 hours")
        assert page.says(f"cuts that to {to_the_depth:,.0f} notes")
        assert page.says(f"for everything with {known:,.0f}")


def best_model(page):
    """By the error in the later year."""
    rows = re.findall(r"(?m)^(\w+) \| [\d.]+ \| [\d.]+ \| ([\d.]+)", page.output("compare_models"))
    assert len(rows) == 3
    return min(rows, key=lambda row: float(row[1]))[0]


def test_the_papers_rule_lands_on_either_side_of_its_target(pages):
    for page in pages("workshop-3-saturation"):
        assert page.says(f"The {best_model(page)} is best")

        assert page.says("The paper's rule comes closest to hindsight, and reaches 80%")
        hindsight, closest, *_ = sorted(page.numbers("study.backtest()", r"^[^|]+ \| (\d+) \|"))
        assert page.numbers("study.backtest()", r"^(?:Paper's rule|With hindsight) \| (\d+).*True") == [
            closest,
            hindsight,
        ]
        assert re.search(r"50 negatives in a row.*True", page.output("study.backtest()"))

        years = page.numbers("range(2014, 2020)", r"rule: ([\d.]+) with error bar: ([\d.]+)")
        assert page.says("falls short in four of these six years")
        assert (sum(rule < 0.8 for rule, _ in years), len(years)) == (4, 6)
        assert page.says("reaches it in all six")
        assert min(with_error_bar for _, with_error_bar in years) >= 0.8


def test_the_learner_beats_chance_and_keywords_shorten_the_search_for_the_first_positive(pages):
    def totals(runs):
        return [sum(counts) for counts in zip(*runs, strict=True)]

    tried = r"(\d+) notes to the first positive, and (\d+) more"
    for page in pages("workshop-4-active-learning"):
        [[read, found]] = page.numbers("read_on", STATUS)
        assert read == 150
        assert found > 40
        first, rest = totals(page.numbers("keywords=[]", tried))
        runs = page.numbers("KEYWORDS", tried)
        (first_with_one, rest_with_one), (first_with_all, rest_with_all) = totals(runs[:5]), totals(runs[5:])
        assert max(first_with_one, first_with_all) < first / 5
        assert min(rest_with_one, rest_with_all) > rest * 2 / 3
        assert page.says("one good keyword does about as well as the whole list")
        assert first_with_one + rest_with_one == pytest.approx(first_with_all + rest_with_all, rel=0.1)


def test_the_two_reviewers_have_disputes_and_a_forged_trail_is_refused(pages):
    for page in pages("workshop-5-team-and-report"):
        [[twice, alike]] = page.numbers("print(agreement)", r"(\d+) labelled twice, (\d+)% of them alike")
        counts = page.numbers("agreement.confusion", r"\| (\d+) \| (\d+) \| (\d+) \| (\d+)$")
        disputes = twice - sum(counts[at][at] for at in range(4))
        assert disputes == round(twice * (1 - alike / 100))
        assert page.says("Expect about eight")
        assert 4 <= disputes <= 12
        assert re.search(r"(?s)The trail is whole.*NOT confirmed", page.output("review.report"))
        assert re.search(r"SatwidgetError: Line \d+ of trail.jsonl was changed", page.output("write_text"))


def test_the_rules_tell_three_seizures_apart_learn_a_word_and_can_be_fooled(pages):
    for page in pages("workshop-6-problem-lists"):
        assert re.findall(r"'(\w+)'\)", page.output("Seizing now")) == ["negated", "other", "active"]
        assert re.findall(r"-> (.*)", page.output("No SE.")) == [
            "[]",
            "[('Status epilepticus', 'negated')]",
            "[('Skin rash', 'active')]",
        ]


def test_both_methods_of_matching_beat_chance_and_differ_by_one_patient(pages):
    for page in pages("workshop-7-matching"):
        [ours] = page.numbers("def try_out", r"(\d+) of the 20")
        [theirs] = page.numbers("TargetPatient", r"(\d+) of the 20")
        assert page.says("A difference of one patient")
        assert abs(ours - theirs) == 1
        assert page.says("chance, which would give one in the 20")
        assert page.numbers("def try_out", r"(\d+)% are eligible") == [5]
        assert min(ours, theirs) >= 8


def test_the_wrong_candidates_of_the_matching_lesson_are_all_under_the_cut_off():
    events, eligible = sw.demo.hospital(1500)
    patients, enrolled = sw.matching.read_patients(events), eligible[:5]
    best = sw.matching.PatientRanker().fit(patients, enrolled).score(patients).drop(enrolled).head(20)
    hba1c = events[events.code == "HbA1c"].set_index("patient").value
    assert hba1c[best.index.difference(eligible)].max() < 7.5


def test_a_careful_student_sees_misses_of_both_kinds_with_what_happened(pages):
    def misses(page, code):
        return re.findall(r"(?m)^\d+ \| \d+ \| [^|]+ \| ([^|]+) \| (.*)", page.output(code))

    for page in pages("workshop-8-what-did-i-miss"):
        assert page.says("the table is probably empty")
        assert misses(page, "first.review") == []
        for code, why in ("searched.review", "not read"), ("hurried.review", "labelled Brief seizure"):
            [[_, missed]] = page.numbers(code, REVEALED)
            assert missed > 0
            assert [reason for reason, _ in misses(page, code)] == [why] * int(missed)
            for _, text in misses(page, code):
                assert re.search(r"(minutes?|until \d+:\d+)\b.*\w\.$", text)
        read = r"It read ([\d,]+) encounters"
        assert page.numbers("searched.review", read)[0] > 2 * page.numbers("first.review", read)[0]


def test_in_the_saturation_notebook_the_years_agree_and_every_rule_reaches_the_target(pages):
    for page in pages("saturation"):
        assert page.says("a gap of this size often comes by chance")
        assert page.numbers("precision_test", r"p_value=([\d.]+)")[0] > 0.2
        for within, later in page.numbers("compare_models", r"^\w+ \| [\d.]+ \| ([\d.]+) \| [\d.]+ \| ([\d.]+)"):
            assert within == pytest.approx(later, abs=0.05)
        assert page.says("lands on either side")
        recalls = page.numbers("study.stopping", r"^([\d.]+) \| True .* \| ([\d.]+)$")
        assert {recall > 1 - threshold for threshold, recall in recalls} == {True, False}
        assert page.says("Every rule reaches 80% here")
        assert set(re.findall(r"True|False", page.output("study.backtest()"))) == {"True"}


def test_in_the_validation_notebook_the_plain_count_is_biased_and_the_intervals_hold_the_truth(pages):
    for page in pages("validation"):
        prevalence, ppv, sensitivity = page.numbers("def measures", r"^\w+" + r" \| ([\d.]+)" * 5)
        for truth, _, _, low, high in prevalence, ppv, sensitivity:
            assert low <= truth <= high
        for truth, plain, estimate, _, _ in prevalence, sensitivity:
            assert plain - truth > abs(estimate - truth)
        assert ppv[1] == ppv[2]
        assert "600 of 6,000 records read" in page.output("sw.verify")


@pytest.mark.parametrize(
    ("name", "code", "shown"),
    [("charts", "export", "patients.xlsx"), ("matching", "model.explain", "0 | medication | Metformin")],
)
def test_the_other_notebooks_run_in_the_folder_of_the_workshop(pages, name, code, shown):
    for page in pages(name):
        assert shown in page.output(code)
