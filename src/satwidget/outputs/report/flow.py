"""The words of the flow diagram. Each stage is the one before it, less what left."""

from satwidget._wording import counted
from satwidget.review.parts.records import Groups, Patients
from satwidget.review.results.report_data import ReportData

#: The lines of a box, and those of the box beside it for what leaves the flow there.
Stage = tuple[list[str], list[str]]


def flow_of(data: ReportData) -> list[Stage]:
    counts, unit, patients = data.counts, data.settings.unit, data.settings.patient_count
    open_to_audit = counts.presumed + counts.copied_negative
    unread = counts.untouched + counts.settled + counts.deferred + open_to_audit
    kinds = [
        *_if_any(counts.settled, "of patients found"),
        *_if_any(counts.deferred, "deferred"),
        *_if_any(counts.presumed, "imported as negative"),
        *_if_any(counts.copied_negative, "copied as negative"),
    ]
    leaving = [
        f"{counted(unread, unit)} unread",
        *([f"(among them {', '.join(kinds)})"] if kinds else []),
        *_if_any(counts.moot, "more in dispute, of patients found"),
    ]
    read = [
        f"{counted(counts.read, unit)} read",
        *_if_any(counts.imported - counts.presumed, "more labelled elsewhere"),
        *_if_any(counts.copied_positive, "more labelled by copy"),
    ]
    others = [
        f"{counts.read_negative + counts.trusted:,} negative",
        *_if_any(counts.read_unsure + counts.imported_unsure, "that may be either, in dispute"),
    ]
    found = [f"in {counts.found:,} of {counted(patients, 'patients')}"] if patients else []
    return [*cohort_stages(data, leaving), (read, others), ([f"{counts.positive:,} positive", *found], [])]


def cohort_stages(data: ReportData, leaving: list[str]) -> list[Stage]:
    """From the import to the records that could be read, with what is `leaving` there."""
    counts, unit = data.counts, data.settings.unit
    in_scope = [f"{counted(counts.total, unit)} in scope"]
    if withdrawn := _withdrawn(data):
        left = [f"{counted(counts.total - counts.withdrawn, unit)} left"]
        return [*_intake(data), (in_scope, withdrawn), (left, leaving)]
    return [*_intake(data), (in_scope, leaving)]


def _intake(data: ReportData) -> list[Stage]:
    settings = data.settings
    withdrawn = [f"(with {counted(count, 'notes')} withdrawn)"] if (count := settings.withdrawn_left_out) else []
    if isinstance(settings.records, Patients):
        ranked, left_out = settings.total + settings.records_left_out, settings.records_left_out
        out_of_scope = [f"{counted(left_out, settings.unit)} out of scope", *withdrawn]
        return [([f"{counted(ranked, settings.unit)} ranked"], out_of_scope)]
    out_of_scope = [f"{counted(settings.notes_left_out, 'notes')} out of scope", *withdrawn]
    stages = [([f"{counted(data.notes, 'notes')} imported"], out_of_scope)]
    if isinstance(settings.records, Groups):
        in_scope = data.notes - settings.notes_left_out
        grouped = f"{in_scope - settings.total:,} grouped with another note"
        stages.append(([f"{counted(in_scope, 'notes')} in scope"], [grouped]))
    return stages


def _withdrawn(data: ReportData) -> list[str]:
    if not (notes := len(data.summary.snapshot.withdrawn_notes)):
        return []
    withdrawn = f"{counted(notes, 'notes')} withdrawn"
    if not data.settings.records.is_grouped:
        return [withdrawn]
    return [f"{counted(data.counts.withdrawn, data.settings.unit)} left with no note", f"({withdrawn})"]


def _if_any(count: int, words: str) -> list[str]:
    return [f"{count:,} {words}"] if count else []
