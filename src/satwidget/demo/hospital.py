"""A synthetic hospital's events, and who in it is eligible for a made-up trial."""

import numpy as np
import pandas as pd

from satwidget._progress import progress

#: For each condition: how common it is, its code, the drugs given for it, and what a note says of it.
_CONDITIONS = {
    "Type 2 diabetes": (0.2, "E11", ["Metformin", "Insulin glargine", "Sitagliptin"], "diabetes and fatigue"),
    "Hypertension": (0.35, "I10", ["Lisinopril", "Amlodipine"], "hypertension and headache"),
    "Chronic kidney disease": (0.08, "N18", ["Furosemide"], "chronic kidney disease and edema"),
    "Asthma": (0.12, "J45", ["Albuterol", "Montelukast"], "asthma, wheezing and cough"),
    "Depression": (0.15, "F32", ["Sertraline", "Bupropion"], "depression and insomnia"),
    "Hyperlipidemia": (0.3, "E78", ["Atorvastatin"], "hyperlipidemia"),
    "Osteoarthritis": (0.18, "M19", ["Naproxen"], "osteoarthritis and knee pain"),
}
#: For each test: its unit, its usual result and spread, and the condition that multiplies it by how much.
_TESTS = {
    "HbA1c": ("%", 5.4, 0.07, "Type 2 diabetes", 1.45),
    "Glucose": ("mg/dL", 92, 0.12, "Type 2 diabetes", 1.6),
    "Creatinine": ("mg/dL", 0.9, 0.18, "Chronic kidney disease", 2.1),
    "LDL": ("mg/dL", 105, 0.22, "Hyperlipidemia", 1.4),
    "Hemoglobin": ("g/dL", 13.9, 0.09, "Chronic kidney disease", 0.85),
}


@progress("Making synthetic patients")
def hospital(patients: int = 3000, seed: int = 0) -> tuple[pd.DataFrame, list[str]]:
    """Make a synthetic hospital's events, and say who in it is eligible for a made-up trial.

    The trial wants diabetes on metformin, an HbA1c of 7.5% or more, and no kidney disease. It also wants an age under
    75, which the events do not show, so some who look eligible are not.

    Parameters
    ----------
    patients : int, default 3000
        The number of patients.
    seed : int, default 0
        The same seed always gives the same hospital.

    Returns
    -------
    events : pandas.DataFrame
        An events table for `matching.read_patients`: `patient`, `date`, `kind`, `code`, `description`, `value`, `unit`
        and `text`.
    eligible : list of str
        The ids of the eligible patients.

    Examples
    --------
    >>> import satwidget as sw
    >>> events, eligible = sw.demo.hospital(100)
    >>> events["patient"].nunique(), len(eligible)
    (100, 6)
    """
    random, rows, eligible = np.random.default_rng(seed), list[tuple[object, ...]](), []
    for patient in (f"SYN-P{number:05}" for number in range(1, patients + 1)):
        day = pd.Timestamp("2020-01-01") + pd.Timedelta(days=int(random.integers(365)))
        has = [name for name, (share, *_) in _CONDITIONS.items() if random.random() < share]
        drugs = [drug for name in has for drug in _CONDITIONS[name][2] if random.random() < 0.6]
        results = {}
        for test, (_, usual, spread, cause, factor) in _TESTS.items():
            if cause in has:
                usual, spread = usual * factor, spread * 2
            results[test] = round(usual * random.lognormal(0, spread), 1)
        said = " ".join(f"Follow-up of {_CONDITIONS[name][3]}." for name in has) if has else "Routine visit."
        rows += [(patient, day, "diagnosis", _CONDITIONS[name][1], name, None, None, None) for name in has]
        rows += [(patient, day, "medication", drug, drug, None, None, None) for drug in drugs]
        rows += [(patient, day, "lab", test, test, value, _TESTS[test][0], None) for test, value in results.items()]
        rows.append((patient, day, "note", None, None, None, None, f"[Synthetic note] {said} No chest pain."))
        meets_criteria = "Metformin" in drugs and results["HbA1c"] >= 7.5 and "Chronic kidney disease" not in has
        # The draw stands for being under 75, which the events do not show.
        if meets_criteria and random.random() < 0.8:
            eligible.append(patient)
    return pd.DataFrame(
        rows, columns=["patient", "date", "kind", "code", "description", "value", "unit", "text"]
    ), eligible
