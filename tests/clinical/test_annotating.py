from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import satwidget as sw
from satwidget.clinical import ATTRIBUTES, STATUSES, analyse, annotate, with_statuses
from satwidget.clinical.annotation import can_link
from tests.clinical.marked import assert_read_as_marked, found
from tests.samples import SECRET


@pytest.mark.parametrize(
    "marked",
    [
        "No {seizure negated}. Mother has {seizures other}. {Seizing active} now.",
        "Denies {fever negated}, {chills negated} or {vomiting negated}, but has a {cough active}.",
        "No {rash negated} and she has a {headache active}.",
        "He doesn't have {chest pain negated}; {nausea active} persists.",
        "{Pneumonia negated} was ruled out. {Sepsis proposed} cannot be ruled out. Rule out {meningitis proposed}.",
        "{Seizure negated}-free for a year, {afebrile negated}, with non-bloody {diarrhoea active}.",
        "No change in the {effusion active}. Gram-negative {sepsis active}. Not only {cough active}.",
        "Mother reports {fever active}. Brought in by her father with {vomiting active}.",
        "Her sister died of {breast cancer other} and the patient has {asthma active}.",
        "{Diabetes other} in his mother. Family history of {stroke other}.",
        "History of {asthma inactive} and {eczema inactive}, who presents with {wheezing active}.",
        "A 3-day history of {cough active} and {fever active}. {Appendicitis inactive} 5 years ago.",
        "{Back pain active} began 3 months ago. {MI inactive} in 2009. {Syncope active} 2 days ago.",
        "The {headache resolved} has resolved. The {rash active} has not resolved.",
        "Possible {pneumonia proposed} versus {bronchitis proposed}. ?{UTI proposed}",
        "The concern is for acute {DVT proposed}. Her worry is that her {asthma active} is worse.",
        "Return if {fever other} or {vomiting other} recurs. {Seizure other} precautions.",
        "Risks include {bleeding other} and {infection other}. Ibuprofen as needed for {pain other}.",
        "FAMILY HISTORY:\n{Epilepsy other}\n{Diabetes other}\nPAST HISTORY: {Otitis media inactive}.\n"
        "Plan: treat the {cellulitis active}.",
        "PMH\n1. {Asthma inactive}\n\n2. {GERD inactive}\n\nShe has a {rash active}.",
        "PMH: {gout inactive}. On exam, no {rash negated}, small {effusion active}. There is {wheezing active}.",
        "Family history: {stroke other}. NEURO: {ataxia active}.",
        "{Fever negated}: no\n{Cough active}: yes\n{Rash negated} - denied\n{Vomiting negated}? No\n{Pain active}: 5",
        "{Fever negated}: no {Cough active}: yes. {Diabetes active}: no complications. Smoker: no, {asthma active}.",
        "[ ] {fever negated} [x] {cough active}\n(-) {rash negated} (+) {nausea active}\n{Diarrhea negated} (-)",
        "Denies:\n- {fever negated}\n- {cough negated}\nReports:\n- {headache active}",
        "No {fever negated}\n{Cough active} since Monday",
        "On direct questioning the patient today firmly denied any\r\n{chest\r\npain negated} or {dyspnea negated}.",
        "😀 İ No {fever negated} 👩‍⚕️. Seen by Dr. No's team. Left {shin swelling active}; {glomerulitis active}.",
        "A hearing aid, a sterile drape and the diagnosis of all of us. {Hypertension inactive}.",
    ],
)
def test_conditions_are_found_with_their_status(marked):
    assert_read_as_marked(marked)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Worsening intermittent headache.", {"change": "worsening", "intermittency": "yes"}),
        ("The cough is improving.", {"change": "improving"}),
        ("Recurrent seizures.", {"change": "recurrence", "name": "Seizure", "concept": "HP:0001250"}),
        ("Constant nausea.", {"intermittency": "no"}),
        ("She is worried about cancer.", {"mental_state": "yes", "certainty": "moderate"}),
        ("Findings consistent with pneumonia.", {"certainty": "high", "status": "active"}),
        ("Chest pain at rest.", {"conditional": "yes", "relation_to_visit": "overlaps"}),
        ("Call if there is fever.", {"conditional": "yes", "relation_to_visit": "after"}),
        ("Cough for the past two weeks.", {"magnitude_before": 2, "units_before": "weeks"}),
        ("Fever x3d.", {"magnitude_before": 3, "units_before": "days"}),
        ("A seizure 30 minutes ago.", {"magnitude_before": 0.5, "units_before": "hours"}),
        ("A seizure lasting 30 minutes.", {"magnitude_before": "not applicable"}),
        ("A stroke several years ago.", {"magnitude_before": "not clear", "units_before": "years"}),
        ("Headache since 03/14/2020.", {"magnitude_before": "date given", "units_before": "date given"}),
        ("A 4-year-old with history of asthma.", {"magnitude_before": "not clear", "relation_to_visit": "before"}),
    ],
)
def test_the_attributes_are_read(text, expected):
    (mention,) = annotate(text)
    assert {name: getattr(mention, name) for name in expected} == expected


def test_all_kinds_of_entity_and_relation_are_found():
    text = "Back pain began after a fall 2 days ago. Cough for a week."
    annotation = analyse(text)
    words = {id: text[entity.start : entity.end] for id, entity in annotation.entities.items()}
    assert {words[id]: entity.kind for id, entity in annotation.entities.items()} == {
        "Back pain": "condition",
        "began": "aspectual phase",
        "after": "ordering word",
        "fall": "reference event",
        "2 days ago": "time point",
        "Cough": "condition",
        "a week": "duration",
    }
    assert {(words[source], role, words[target]) for source, target, role in annotation.relations} == {
        ("began", "modifies", "Back pain"),
        ("after", "first", "Back pain"),
        ("after", "second", "fall"),
        ("fall", "modifies", "Back pain"),
        ("2 days ago", "modifies", "fall"),
        ("a week", "modifies", "Cough"),
    }
    assert [entity.marked for entity in analyse(text, suggest=False).entities.values()] == [{}, {}]


def test_given_spans_are_described_exactly_and_in_their_order():
    text = "No blorp or fever. Exam showed no abnormality."
    spans = [(19, 45), (3, 8), (12, 17), (3, 8), (8, 9)]
    mentions = annotate(text, spans)
    assert [(*mention[:2], mention.existence) for mention in mentions[:4]] == [
        (19, 45, "yes"),
        (3, 8, "no"),
        (12, 17, "no"),
        (3, 8, "no"),
    ]
    assert (len(mentions), mentions[2].concept, annotate(text, [])) == (5, "HP:0001945", [])


def test_own_terms_add_rename_and_hide_without_changing_the_built_in_ones():
    text, terms = (
        "No SE, se habla. Funny turns and fever.",
        {"SE": "status epilepticus", "funny turn": "spell", "fever": None},
    )
    assert [(one.name, one.status) for one in annotate(text, terms=terms)] == [
        ("Status epilepticus", "negated"),
        ("spell", "active"),
    ]
    assert found(text) == [("fever", "active")]
    assert found(text, terms=["funny turn"])[0] == ("Funny turns", "active")


PIECES = [
    *[
        "no",
        "fever",
        "seizure",
        "mother has",
        "history of",
        ",",
        ".",
        ":",
        "\n",
        "\n\n",
        "and",
        "but",
        "3",
        "days",
        "ago",
        "for",
        "since",
        "March",
        "2019",
        "1/2/2020",
    ],
    *[
        "x2d",
        "if",
        "resolved",
        "began",
        "after",
        "fall",
        "now",
        "PMH:",
        "😀",
        "İ",
        "?",
        "-",
        "pain",
        "knee",
        "the last",
        "year",
        "age",
        "of",
        "at",
        "h/o",
        "(-)",
        "²",
        "٣",
        "\r",
        "on",
        "not",
        "negative",
        "[x]",
        "  ",
        "(",
        "n/v/d",
    ],
]


@given(st.one_of(st.lists(st.sampled_from(PIECES), max_size=40).map(" ".join), st.text(max_size=60)), st.data())
@settings(max_examples=400)
@pytest.mark.filterwarnings("ignore:A note in another language")
def test_any_text_gives_valid_entities_in_order(text, data):
    mentions, annotation = annotate(text), analyse(text)
    assert all(one.end <= other.start for one, other in pairwise(mentions))
    for mention in mentions:
        assert 0 <= mention.sentence[0] <= mention.start < mention.end <= mention.sentence[1] <= len(text)
        assert mention.status in STATUSES
        assert mention.cue or mention.status in ("active", "inactive")
        assert not mention.cue or (mention.status != "active" and 0 <= mention.cue[0] < mention.cue[1] <= len(text))
        for name, values in ATTRIBUTES["condition"].items():
            assert getattr(mention, name) in values or isinstance(getattr(mention, name), float)
    assert all(can_link(annotation.entities[one], annotation.entities[other]) for one, other, _ in annotation.relations)
    assert [one[:3] for one in annotation.mentions()] == [one[:3] for one in mentions]
    if text:
        start = data.draw(st.integers(0, len(text) - 1))
        span = start, data.draw(st.integers(start + 1, len(text)))
        assert annotate(text, [span])[0][:2] == span


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: annotate([SECRET]), "one piece of text"),
        (lambda: annotate(SECRET * 2_000_000), "at most 10,000,000"),
        (lambda: annotate(SECRET, [(0, 99)]), "start < end"),
        (lambda: annotate(SECRET, [SECRET]), "pairs"),
        (lambda: annotate(SECRET, terms=SECRET), "a list of conditions"),
    ],
)
def test_bad_input_is_refused_without_its_text(call, named):
    with pytest.raises(sw.SatwidgetError, match=named) as refusal:
        call()
    assert SECRET not in str(refusal.value)


def test_nothing_that_a_cell_would_print_holds_the_note():
    assert "seizure" not in repr([annotate("A seizure"), analyse("A seizure")]).lower()


def test_a_ranker_can_be_given_statuses_as_words():
    assert with_statuses(["No fits, no chest pain", None]) == ["No fits, no chest pain negatedchestpain", ""]
