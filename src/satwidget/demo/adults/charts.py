"""A synthetic cohort of whole charts, and the study to do on it."""

import datetime as dt
from random import Random
from typing import Any

import pandas as pd

from satwidget._progress import progress
from satwidget.demo.adults.episodes import episode
from satwidget.demo.adults.people import Person, person
from satwidget.demo.adults.writing import Chart, Written

CHART_STUDY: dict[str, Any] = {
    "criteria": (
        "Yes: the note reports imaging that shows an acute deep vein thrombosis (DVT) or pulmonary embolism (PE). "
        "No: it is only suspected or presumed, ruled out, superficial, or in a relative. "
        "The index date is the day of the imaging."
    ),
    "keywords": {
        "for": ["DVT", "PE", "thromb", "embol", "filling defect", "does not compress", "anticoag"],
        "against": ["no evidence of", "negative for", "rule out", "superficial", "prophylaxis"],
    },
    "fields": {
        "Index date": "date",
        "Site": ["Leg", "Lung", "Both"],
        "D-dimer": "number",
        "Trigger": "text",
        "Evidence": "quote",
    },
    "date": "date",
    "kind": "note_type",
    "keep": ["age", "department"],
}
CLOT_SHARE = 1 / 8
MIMIC_SHARE = 0.35
#: The score knows words but not negation or doubt, so a suspicion can outscore the scan that settles it.
_WEIGHTS = {
    "acute": 0.6,
    "dvt": 0.3,
    "thromb": 0.3,
    "embol": 0.3,
    "heparin": 0.8,
    "anticoag": 0.6,
    "not compress": 0.8,
    "filling defects": 0.8,
    "is likely": -0.4,
}
_COLUMNS = ["note_id", "mrn", "date", "note_type", "department", "age", "text", "score", "truth"]


@progress("Making synthetic notes")
def charts(patients: int = 300, seed: int | str | None = None) -> pd.DataFrame:
    """Make the whole charts of synthetic adults, about one in eight of whom had a venous thromboembolism.

    A chart has about 3 to 30 notes over some years. Progress notes are copied forward, some notes have lost their line
    breaks, and a few short ones are the same for many patients. Negative charts have mimics, denials and family
    history. `demo.CHART_STUDY` has the arguments to review them with.

    Parameters
    ----------
    patients : int, default 300
        The number of patients.
    seed : int or str, optional
        The same seed always gives the same charts, and so does leaving it out.

    Returns
    -------
    pandas.DataFrame
        A row for each note, by patient and date: `note_id`, `mrn`, `date`, `note_type`, `department`, `age`, `text`,
        `score`, and `truth`, which is the note's own right label, "Yes" or "No". A patient is positive if any note is,
        and the first such note has the index date. The score is a noisy sum over a few words.

    Examples
    --------
    >>> import satwidget as sw
    >>> notes = sw.demo.charts(patients=40)
    >>> notes["mrn"].nunique(), sorted(set(notes["truth"]))
    (40, ['No', 'Yes'])
    """
    random = Random("charts" if seed is None else seed)
    rows = []
    for number in range(1, patients + 1):
        mrn, adult = f"SYN-M{number:05}", person(random)
        for at, note in enumerate(_chart(adult, random), 1):
            about = (note.day, note.kind, note.department, adult.age_on(note.day))
            truth = "Yes" if note.proves_clot else "No"
            rows.append((f"{mrn}-{at:02}", mrn, *about, note.text, _score(note.text, random), truth))
    return pd.DataFrame(rows, columns=_COLUMNS)


def _chart(adult: Person, random: Random) -> list[Written]:
    visits = round(random.triangular(3, 26, 4))
    shares = {True: CLOT_SHARE, False: MIMIC_SHARE}
    clots = [clot for clot, share in shares.items() if random.random() < share]
    episodes = dict(zip(random.sample(range(1, visits), len(clots)), clots, strict=True))
    chart, day = Chart(adult, random), dt.date(2015, 1, 1) + dt.timedelta(days=random.randrange(1000))
    for visit in range(visits):
        if visit in episodes:
            day = chart.add_episode(day, episode(random, clot=episodes[visit]))
        elif visit > 0 and random.random() < 0.12:
            chart.add_form_letter(day)
        else:
            chart.add_clinic_visit(day)
        day += dt.timedelta(days=random.randint(20, 190))
    return chart.notes


def _score(text: str, random: Random) -> float:
    lowered = text.lower()
    return round(sum(weight for word, weight in _WEIGHTS.items() if word in lowered) + random.gauss(-1, 0.3), 4)
