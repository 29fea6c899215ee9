"""What a stop claims, in words. The status, the report and `verify` all name its denominator and its grounds here."""

from dataclasses import dataclass

from satwidget._wording import percent, percent_down, were
from satwidget.review.evidence.counts import Unread
from satwidget.review.log.snapshot import Snapshot
from satwidget.stopping.proof import Proof
from satwidget.stopping.reading import Mark

BELOW_THE_DEPTH = "Nothing is proven below that depth."


@dataclass(frozen=True)
class Claim:
    proof: Proof
    unit: str
    #: Whether it counts the patients who have a positive record, and not those records.
    finds_patients: bool
    #: See `Snapshot`.
    outdated: int
    kept: int

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Claim":
        settings = snapshot.settings
        return cls(snapshot.proof, settings.unit, settings.finds_patients, snapshot.outdated, snapshot.kept)

    @property
    def among(self) -> str:
        """The denominator."""
        claimed, total = self.proof.design.claimed, self.proof.reading.total
        return f"these {total:,}" if claimed == total else f"the top {claimed:,} of these {total:,}"

    @property
    def positives(self) -> str:
        if self.finds_patients:
            return f"the positive patients in {self.among} {self.unit}"
        return f"the positive {self.unit} among {self.among}"

    @property
    def condition(self) -> str:
        """A clause to follow the claim, if it has one."""
        return ", if the known cases are a random sample of all positives" if self.proof.route == "known cases" else ""

    @property
    def limits(self) -> list[str]:
        """Sentences that have to go with the claim wherever it is made."""
        reading, claimed = self.proof.reading, self.proof.design.claimed
        unread, is_claimed = Unread(reading), reading.places < claimed
        found = reading.has(Mark.POSITIVE) & is_claimed
        limits = [BELOW_THE_DEPTH] if claimed < reading.total else []
        if positive := int((unread.imported & found).sum()):
            limits.append(f"Of the {self.proof.found:,} found, {were(positive)} imported, and taken as right.")
        if copies := int((unread.copied & found).sum()):
            limits.append(f"Of the {self.proof.found:,} found, {were(copies)} labelled as a copy, without reading.")
        if trusted := int((unread.trusted & is_claimed).sum()):
            limits.append(f"Imported negatives that are taken on trust: {trusted:,}.")
        if withdrawn := reading.count(Mark.WITHDRAWN):
            limits.append(
                f"Of the {reading.total:,} {self.unit}, {were(withdrawn)} withdrawn, and no claim covers those."
            )
        if self.kept:
            limits.append(f"Labels from before the criteria changed that a reviewer said still stand: {self.kept:,}.")
        return limits

    @property
    def suspension(self) -> str:
        """Why nothing is proven while labels are outdated."""
        labels = (
            "1 label was given, and it has"
            if self.outdated == 1
            else f"{self.outdated:,} labels were given, and they have"
        )
        return f"The criteria have changed since {labels} been neither checked again nor said to stand."

    @property
    def _none_is_positive(self) -> str:
        return f"none of {self.among} {self.unit} is positive"

    def bound(self) -> str:
        """What is proven, whether or not that reaches the target."""
        design, recall = self.proof.design, self.proof.recall
        if self.outdated:
            return (
                f"{self.suspension} So nothing is proven, and the target of {percent(design.target)} is not confirmed."
            )
        share = "all" if recall == 1 else f"at least {percent_down(recall)}"
        shown = f"{share} of {self.positives} were found"
        if self.proof.is_confirmed and not self.proof.found:
            shown = self._none_is_positive
        proven = (
            f"With {percent(design.confidence)} confidence, {shown}{self.condition}, so the target of "
            f"{percent(design.target)} is {'confirmed' if self.proof.is_confirmed else 'not confirmed'}."
        )
        return " ".join([proven, *self.limits])

    def confirmed(self) -> str:
        design = self.proof.design
        grounds = f"({percent(design.confidence)} confidence){self.condition}"
        if not self.proof.found:
            return f"Confirmed: {self._none_is_positive} {grounds}."
        share = "all" if design.target == 1 else f"at least {percent(design.target)}"
        return f"Confirmed: {share} of {self.positives} are found {grounds}."
