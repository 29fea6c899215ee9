import os
import shutil
import sys
import time

import pyarrow as pa
import pytest

import satwidget as sw
from satwidget.matching import Cohorts, PatientRanker, TargetPatient
from tests.conftest import missing
from tests.samples import topical_notes

# One worker runs them all, so that the cluster starts once.
pytestmark = [pytest.mark.xdist_group("spark"), pytest.mark.filterwarnings("ignore::FutureWarning:pyspark")]


@pytest.fixture(scope="module")
def spark():
    """Two executors, each a process of its own."""
    if not shutil.which("java"):
        missing("Java")
    from pyspark.sql import SparkSession

    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {"spark.ui.enabled": "false", "spark.sql.shuffle.partitions": 4, "spark.sql.adaptive.enabled": "false"}
    settings |= {"spark.scheduler.minRegisteredResourcesRatio": 1, "spark.sql.execution.arrow.maxRecordsPerBatch": 97}
    session = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
    # The session can be ready before its executors are. The driver is listed with them.
    tracker, deadline = session.sparkContext._jsc.sc().statusTracker(), time.monotonic() + 180
    while len(tracker.getExecutorInfos()) < 3 and time.monotonic() < deadline:
        time.sleep(0.2)
    assert len(tracker.getExecutorInfos()) == 3
    yield session
    session.stop()


@pytest.fixture(scope="module")
def events(spark, hospital):
    shuffled = hospital[0].sample(frac=1, random_state=0).assign(date=lambda frame: frame.date.dt.date)
    return spark.createDataFrame(pa.Table.from_pandas(shuffled, preserve_index=False)).repartition(3)


@pytest.mark.parametrize("kind", [PatientRanker, TargetPatient])
def test_sparks_scores_equal_the_local_ones_and_nothing_is_collected(hospital, events, kind, monkeypatch):
    frame, _, eligible = hospital
    model = kind(until="2020-11-30").fit(frame, eligible[:8])
    with monkeypatch.context() as patch:
        for name in ["collect", "toArrow", "toPandas", "toLocalIterator"]:
            patch.setattr(type(events), name, None)
        scored = model.score(events)
    assert dict(scored.collect()) == pytest.approx(model.score(frame).to_dict(), abs=1e-9)


def test_no_patient_is_split_between_two_batches(monkeypatch):
    from satwidget.matching.cluster import _whole_patients

    monkeypatch.setattr("satwidget.matching.cluster._ROWS_AT_ONCE", 3)
    batches = pa.table({"patient": list("aaaaabbcdd")}).to_batches(2)
    assert ["".join(part["patient"].to_pylist()) for part in _whole_patients(batches) if len(part)] == [
        "aaaaa",
        "bb",
        "c",
        "dd",
    ]


def test_a_model_is_fitted_and_a_review_opens_from_spark_with_the_true_denominator(hospital, events, path, monkeypatch):
    for module in ["matching.matcher", "studies.patients"]:
        monkeypatch.setattr(f"satwidget.{module}.BACKGROUND", 300)
    _, patients, eligible = hospital
    model, local = (PatientRanker().fit(source, eligible[:8]) for source in (events, patients))
    assert model.score(patients).to_dict() == pytest.approx(local.score(patients).to_dict())
    with sw.review_patients(path, events, model, top=50) as review:
        assert (review.status().total, review.next().id) == (1192, local.score(patients).drop(eligible[:8]).index[0])
        assert review.card(review.next().id).shared


def test_notes_are_scored_as_a_review_would_and_only_the_top_texts_are_fetched(spark, open_review, path):
    notes = topical_notes(300, 40)
    ranker = sw.ranking.SvmRanker().fit(notes.text, notes.label)
    notes.loc[0, "text"] = None
    scored = sw.spark.score_notes(ranker, spark.createDataFrame(pa.Table.from_pandas(notes)).repartition(2))
    there = open_review(sw.spark.shortlist(scored, 25)).to_frame(text=True).sort_values("rank")
    here = open_review(notes, ranker=ranker, at=path.with_name("local.review")).to_frame().sort_values("rank")
    assert there.score.tolist() == pytest.approx(here.score.tolist(), nan_ok=True)
    assert there.text[:25].notna().all()
    assert there.text[100:].isna().all()


def test_scores_by_cohort_are_not_given_for_a_mere_sample(hospital, events):
    _, patients, eligible = hospital
    with pytest.raises(sw.SatwidgetError, match="no Spark DataFrame"):
        Cohorts().fit(patients, {"one": eligible[:4], "other": eligible[4:8]}).by_cohort(events)
