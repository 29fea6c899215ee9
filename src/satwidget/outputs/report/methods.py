"""The methods paragraph of a search. Each sentence is there only if it is true of the review."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from satwidget._wording import counted, percent, quoted, shares, times, were
from satwidget.outputs.report import models, revisions
from satwidget.outputs.report.paragraph import Paragraph
from satwidget.review.evidence.findings import why_set_aside
from satwidget.review.evidence.status import Status
from satwidget.review.log.events import Configured, Created, DepthSet, PassBegun, Rescored, Retrained


def assumption_of(status: Status) -> str:
    """What the bound rests on, to follow "assumes"."""
    if status.proof == "known cases":
        return "that the known cases are a random sample of all positives, and had no bearing on the order"
    return "nothing about the ranking"


class Methods(Paragraph):
    def _parts(self) -> list[Iterable[str]]:
        data = self._data
        return [
            self._cohort(),
            self._withdrawals(),
            self._reading(),
            models.embeddings(data),
            models.prereading(data),
            self._not_read(),
            self._agreement(),
            revisions.disputes(data),
            revisions.criteria(data),
            revisions.rechecks(data),
            self._positives(),
            self._known(),
            self._bound(),
            self._stop(),
        ]

    def _grouping(self) -> str:
        return "Each was shown whole, starting at its highest-ranked note, and took one label."

    def _follows_those_read(self) -> bool:
        return not (self._counts.once_presumed or any(self._not_read()))

    def _reading(self) -> Iterator[str]:
        counts, unit = self._counts, self._settings.unit
        if not counts.read:
            return
        yield f"{self._readers} labelled {counts.read:,} of the {counts.total:,} {unit}."
        ways = {f"offered {order}": count for order, count in self._orders().items()}
        ways |= {
            "drawn at random without being marked as such": counts.drawn,
            "looked up out of turn": counts.out_of_turn,
        }
        only = [way for way, count in ways.items() if count == counts.read > 1]
        yield f"Of these, {f'all were {only[0]}' if only else shares(ways)}."
        if counts.once_presumed:
            yield (
                f"Of those read, {counts.once_presumed:,} had been imported or copied as negative, and "
                f"{counts.once_presumed_positive:,} of these turned out positive."
            )

    def _orders(self) -> Counter[str]:
        """How many of the records that came in ranked order did so under each order that the review has had."""
        settings, turns = (
            self._settings,
            {one.turn.number for one in self._data.read if one.turn and not one.turn.drawn},
        )
        order, orders, then = "", Counter[str](), settings
        for event in self._data.events:
            if isinstance(event, Created | Rescored) or (isinstance(event, Configured) and event.learn is not None):
                # Before they were replaced, there may have been no scores.
                given = event.totals if isinstance(event, Rescored) else event.settings
                scored = given.get("scored", then.scored) if settings.rescorings else settings.scored
                then = replace(then, learn=bool(given.get("learn", then.learn)), scored=scored)
                order = then.order.description()
            elif isinstance(event, Retrained):
                order = models.order_of(event, then)
            elif event.number in turns:
                orders[order] += 1
        return orders

    def _not_read(self) -> Iterator[str]:
        counts = self._counts
        imported = {
            "positive": counts.imported_positive,
            "negative and taken on trust": counts.trusted,
            "negative and treated as unread": counts.presumed,
            "in dispute and taken as possibly positive": counts.imported_unsure,
        }
        copied = {"positive": counts.copied_positive, "negative and treated as unread": counts.copied_negative}
        sentences = []
        if counts.deferred:
            sentences.append(f"{were(counts.deferred)} deferred, and so taken as possibly positive.")
        if counts.settled:
            sentences.append(f"{were(counts.settled)} left unread, the patient having been found.")
        if counts.moot:
            sentences.append(f"{were(counts.moot)} left in dispute and not counted, the patient having been found.")
        if counts.imported:
            sentences.append(f"{counts.imported:,} had only labels that were made elsewhere: {shares(imported)}.")
        if counts.copied:
            sentences.append(f"{counts.copied:,} took the label of a note with the very same text: {shares(copied)}.")
        for count, sentence in enumerate(sentences):
            yield f"Another {sentence}" if count or counts.read else f"Of the {self._settings.unit}, {sentence}"

    def _positives(self) -> Iterator[str]:
        counts, status, data = self._counts, self._status, self._data
        given = {
            one.label
            for verdict in self._assessment.snapshot.verdicts.values()
            for one in (verdict.standing, *verdict.votes)
        }
        gone = set(self._settings.retired) - given
        names = " or ".join(quoted(name for name, positive in self._settings.labels if positive and name not in gone))
        among = f"Of the {status.patients:,} patients" if status.patients else "In all"
        yield f"{among}, {were(counts.found)} positive ({names})."
        disputes = {
            "in dispute between two positive labels (counted as positive)": data.disputes[True],
            "in dispute between a positive and a negative label (taken as possibly positive)": counts.read_unsure,
        }
        if any(disputes.values()):
            yield f"Of the {self._settings.unit} read, {shares(disputes)}."
        if status.depth:
            within = self._assessment.proof.found
            yield f"The claim and its counts are about the top {status.depth:,}, which held {within:,} of those found."

    def _known(self) -> Iterator[str]:
        assessment, data, given = self._assessment, self._data, len(self._settings.known)
        if not given:
            return
        given_at = max(one.number for one in data.events if isinstance(one, Configured) and one.names_known_cases)
        earlier, cases = data.read_before(given_at), assessment.snapshot.cases.tolist()
        when = f", after {counted(earlier, self._settings.unit)} had been read" if earlier else ""
        yield f"{were(given, 'cases')} given as known to be positive from another source{when}."
        if already := sum(data.roles.first[case].number < given_at for case in cases if case in data.roles.first):
            yield f"Of the cases, {were(already)} among those."
        if len(cases) != given:
            left = " and not withdrawn" if self._counts.withdrawn else ""
            yield f"They stood for {len(cases):,} of the {self._settings.sought} in scope{left}."
        if (tally := assessment.proof.tally) is None:
            yield f"They were set aside, as {why_set_aside(assessment.snapshot)}."
            return
        negative = f", and {were(tally.negative)} labelled negative and left out" if tally.negative else ""
        yield f"Of the known cases, {tally.found:,} came up in the ranked reading as positive{negative}."
        if tally.unfit:
            yield "They ranked higher than the other positives, and were set aside."
        elif tally.ceiling is not None and tally.ceiling < self._counts.found:
            yield "More positives turned up than their bound had allowed, so it was set aside."

    def _bound(self) -> Iterator[str]:
        assessment, counts = self._assessment, self._counts
        if refuted := assessment.snapshot.restarts + assessment.proof.is_refuted:
            yield f"Later positives refuted the audit's bound {times(refuted)}, and its draws were given up."
        if self._status.outdated:
            return
        if self._status.proof == "known cases":
            yield f"Recall was bounded by the share of the known cases that came up {self._cite('known')}."
        elif self._status.proof == "audit":
            begun_at = next(one.number for one in self._data.events if isinstance(one, PassBegun))
            early = sum(bool(one.turn and one.turn.drawn and one.turn.number < begun_at) for one in self._data.read)
            yield (
                "Recall was bounded by the random draws, whose chances were logged before they were made. The bound "
                f"is that of a non-negative martingale, so by Ville's inequality {self._cite('ville')} it holds "
                "however often it is looked at."
            )
            if early:
                yield f"Of the draws, {were(early)} made by an earlier version, and took no part in it."
        elif assessment.reading.undecided(assessment.design.claimed):
            unsure = " or undecided" if counts.read_unsure or counts.imported_unsure or counts.deferred else ""
            unless = ", unless its patient was found" if counts.settled or counts.moot else ""
            yield f"Recall was bounded by taking every unread{unsure} record as positive{unless}."
        else:
            unless = ", or belonged to a patient who was found" if counts.settled or counts.moot else ""
            yield f"Recall was counted, as every record that the claim is about had a label{unless}."
        if self._settings.finds_patients and self._status.proof != "known cases":
            yield "Each patient who was missed has a positive record that was missed, so that also bounds the patients."

    def _stop(self) -> Iterator[str]:
        status, events = self._status, self._data.events
        yield self._assessment.claim.bound()
        first_target = next(event.target for event in events if isinstance(event, Created))
        if first_target != status.target:
            yield f"The target had at first been {percent(first_target)}."
        depths = [event for event in events if isinstance(event, DepthSet)]
        if status.depth and self._data.read_before(depths[-1].number):
            yield "The depth was chosen after labelling had begun, which the bound allows."
        if not status.outdated:
            yield f"The bound assumes {assumption_of(status)}."
            yield "It takes the reviewers' labels as right."
