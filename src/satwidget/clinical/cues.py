"""The English words that say something about a nearby condition, each with the way in which it reaches that.

The idea of cues with a scope is that of Chapman's NegEx and ConText. The longest phrase wins, so a phrase that does
nothing can shield a cue inside it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from satwidget.clinical.grammar import NOT, SEEN, Role
from satwidget.clinical.scheme import EVENT, ORDER, PHASE, TIME
from satwidget.clinical.scope import Reach
from satwidget.clinical.scope.clauses import examples, hazards, history, inverted, supposition, treated, warning
from satwidget.clinical.scope.objects import (
    absent,
    adjective,
    as_needed,
    following,
    guessed,
    items,
    objects,
    phrase,
    predicate,
    sought,
    suggested,
    tested,
)
from satwidget.clinical.scope.people import clause, held, located, own
from satwidget.clinical.scope.subjects import (
    alternatives,
    compound,
    last_preceding,
    last_subject,
    latest,
    preceding,
    result,
    spared,
    subject,
)
from satwidget.clinical.sentence import Sets
from satwidget.clinical.stems import spelt_out


class Cue(NamedTuple):
    #: The attributes that it gives.
    sets: Sets = ()
    #: The ways in which it may reach conditions. The first that finds any is taken.
    reach: tuple[Reach, ...] = ()
    #: What it gives after "not", if that differs.
    denied: Sets | None = None
    #: What it does in the sentence, if that is not what its words do.
    role: Role | None = None
    #: The kind of entity that it is itself.
    entity: str | None = None


NO = (("existence", "no"),)
YES = (("existence", "yes"),)
OTHER = (("experiencer", "other"),)
BEFORE = (("relation_to_visit", "before"),)
AFTER = (("relation_to_visit", "after"),)
IF = (("conditional", "yes"), *AFTER)
HIGH, MODERATE, LOW = ((("certainty", level),) for level in ("high", "moderate", "low"))
BEGAN, GOES_ON, ENDED = ((("phase", phase),) for phase in ("initiation", "continuation", "culmination"))
_THOUGHT = (("mental_state", "yes"),)
_UNCHANGED = (("change", "unchanging"),)

_PEOPLE = """mother, father, mom, mum, dad, parent, sister, brother, sibling, twin, son, daughter, aunt, uncle, cousin,
    niece, nephew, wife, husband, spouse, partner, grandmother, grandfather, grandparent, grandma, grandpa, nan, nana,
    gran, toddler, grandson, granddaughter, grandchild, grandchildren, step[mother|father|son|daughter|sister|brother],
    relative, mgm, mgf, pgm, pgf, [mother|father|sister|brother|son|daughter] in law, [family|household] member, family,
    boyfriend, girlfriend, fiance, fiancee, fianc\u00e9, fianc\u00e9e, friend, [room|class|house|flat|cell|team|school|
    play|work|bunk]mate, coworker, co worker, colleague, boss, neighbor, donor, teacher, babysitter, nanny, caregiver,
    carer, visitor, [sick|close|household] contact, index case, source patient, [another|other] [patient|driver|
    passenger], driver of the other [car|vehicle], someone, somebody, everyone, everybody, people, others, person,
    child, children, kid, baby, infant, student, resident, inmate, dog, cat"""
_HISTORY = "[history|hx]"
_NOTABLE = "[is|was|] [also|otherwise|] [significant|notable|remarkable|positive|pertinent] for"
_SIGNS = "[warning|] [signs|symptoms|signs and symptoms|s/s|s/sx|red flags] of"
_TAUGHT = (
    "[counseled|counselled|counseling|counselling|educated|education|instructed|instructions|advised|taught|informed|"
    "teaching|discussed|reviewed|explained|information|handout|aware|understands|knows]"
)


def _change(value: str) -> Cue:
    return Cue((("change", value),), (adjective, subject), denied=_UNCHANGED)


def _phase(sets: Sets, *reach: Reach) -> Cue:
    return Cue(sets, reach, denied=GOES_ON if sets == ENDED else (), entity=PHASE)


_CUES: list[tuple[Cue, str]] = [
    # Whether it is there
    (Cue(NO, (objects, last_preceding), role=Role.DENIAL), "no, nil, zero"),
    (
        Cue(NO, (objects,), denied=(), role=Role.DENIAL),
        """neither, denying, [negative|neg|unremarkable|noncontributory|unrevealing] for, negative to, [devoid|lack] of,
        [pertinent|] negatives [include|are], absence of, free [of|from], clear of, [fail|failed] to [show|reveal|
        demonstrate|identify|detect|find], ruled out for, [rules|ruled|ruling] [him|her|the patient] out for, rules out,
        excludes, [argues|evidence] against, rather than, none of the following, uninvolved by, [0/10|0/5|0/4] [lymph|]
        [nodes|cores|] [positive for|involved by], ø""",
    ),
    (Cue(NO, (absent,), denied=(), role=Role.DENIAL), "without, w/o, w/out"),
    (Cue(NO, (last_subject, objects), denied=(), role=Role.DENIAL), "denies, denied"),
    (Cue(NO, (objects, subject), denied=LOW), "ruled out, excluded"),
    (Cue(LOW, (subject,)), "[be|being] [definitely|entirely|completely|fully|] [ruled out|excluded]"),
    (Cue(NO, (subject,)), "can be [safely|confidently|reliably|] [ruled out|excluded]"),
    (Cue(NO, (predicate,), role=Role.DENIAL), ", ".join(sorted(NOT))),
    (Cue(NO, (predicate,), role=Role.DENIAL), "at no [point|time|stage], nor [does|did|is|was|has|had]"),
    (Cue(NO, (objects,), denied=LOW), "able to [rule out|exclude]"),
    (Cue(NO, (following,)), "non"),
    (Cue(NO, (suggested,), role=Role.DENIAL), "nothing"),
    (Cue(NO, (last_subject, objects), denied=()), "absent"),
    (Cue(NO, (result, tested), denied=()), "negative, neg, nonreactive, non reactive, undetectable, undetected"),
    (Cue(YES, (result,), denied=NO), "positive, pos, reactive, detected"),
    (Cue(YES, (last_preceding,)), "yes"),
    (Cue(NO, (preceding,)), "0/10"),
    (Cue(NO, (subject,)), "in [0/10|0 of|none of]"),
    (Cue(NO, (last_preceding,)), "n"),
    (Cue((), (subject,), denied=NO), ", ".join(sorted(SEEN - {"confirmed", "apparent", "detected"}))),
    (Cue((), (subject,), denied=NO), "endorsed, a [problem|feature|complaint|concern], an issue"),
    (Cue(NO, (spared,)), "free"),
    (
        Cue(),
        f"""not [only|just|necessarily|to mention|limited to|exclusive of], gram [negative|neg|positive], [er|pr|her2|
        receptor|triple|coagulase|rh|false] [negative|positive], [without|w/o] [iv|] contrast, without [difficulty|
        incident|success], whether or not, no [doubt|wonder|matter], free [fluid|t4|wall|water], non [small|hodgkin|st|
        insulin|specific|productive|bloody|bilious|radiating], small [bowel|intestine|cell], {_HISTORY} and [physical|
        examination], {_HISTORY} [of|of the] [present|presenting] [illness|complaint], [social|natural|clinical|brief]
        {_HISTORY}, {_HISTORY} [taking|obtained], [as|even] if, if [needed|necessary|possible|so|not], [year|years|yr|
        month|week|day] old, [mild|severe] [to|and], family [doctor|physician|medicine|practice|meeting], risk factor,
        soft tissue, previously [seen|noted|described|identified|demonstrated], pain free [range|rom]""",
    ),
    # Whose it is
    (Cue(OTHER, (held, located), role=Role.PERSON), _PEOPLE),
    (
        Cue(OTHER, (clause, preceding)),
        f"[family|fam|maternal|paternal|familial] [medical|] {_HISTORY}, fhx, fh",
    ),
    (
        Cue(OTHER, (last_subject, items)),
        """[runs|run|] in [the|his|her|my] family, on [the|his|her|] [maternal|paternal|mother's|father's] side [of the
        family|], on both sides of the family""",
    ),
    (Cue(OTHER, (items,)), "outbreak of, [exposure|exposed] to, contact with"),
    (Cue(OTHER, (compound,)), "outbreak, exposure, contact, pandemic, epidemic"),
    (
        Cue((("experiencer", "patient"),), (own,)),
        "himself, herself, personally, [patient|pt] [now|also|] [has|had|is], [his|her] own [history|]",
    ),
    # When it was
    (
        Cue(BEFORE, (history,)),
        f"""[past|past medical|medical|prior|previous|remote|] {_HISTORY} [of|{_NOTABLE}|includes|including], [pmh|pmhx|
        hx|h/o] [of|{_NOTABLE}|includes|], [past|past medical|past surgical|prior medical] {_HISTORY}, background of,
        known case of, survivor of, known to have, used to [have|get], [comorbidities|medical problems|medical
        conditions] [include|including]""",
    ),
    (Cue((*BEFORE, ("experiencer", "patient")), (history,)), f"personal {_HISTORY} of"),
    (Cue(BEFORE, (adjective,)), "previous, prior, former, remote, old, known, healed, childhood, preexisting, past"),
    (Cue(BEFORE, (phrase,), role=Role.ADVERB), "previously [had|diagnosed with|treated for|], formerly"),
    (Cue(BEFORE, (treated,)), "status post, s/p"),
    (Cue(BEFORE, (preceding,)), "history, survivor, by history"),
    (Cue(BEFORE, (subject,), denied=()), "in remission"),
    (Cue(BEFORE, (subject, history)), "[the|] last time"),
    # Whether it is still to come
    (Cue(IF, (supposition,)), "if, unless, in case [of|], in the event [of|that], return precautions"),
    (Cue(IF, (inverted,)), "should"),
    (Cue(IF, (warning,)), "return, come back, call, seek, notify, contact us, rtc, rted, go to"),
    (
        Cue(IF, (items,), denied=()),
        """[watch|watching|watched|look out|be alert|monitor|monitored|monitoring|observe] [closely|carefully|] for,
        [warned|cautioned] [about|of|regarding], report any""",
    ),
    (Cue(IF, (as_needed,)), "prn, p.r.n, [as needed|prn|p.r.n] for"),
    (
        Cue(AFTER, (examples, compound)),
        f"risk, [possible|potential|{_TAUGHT} [the|]] [complications|side effects|adverse effects|toxicities]",
    ),
    (
        Cue(AFTER, (hazards,)),
        """risks [of|for], risk factors for, [possibility|chance|potential] for, chance of, [complications|side effects|
        adverse effects] [may|can|could] include, side effects [include|including]""",
    ),
    (
        Cue(AFTER, (items,)),
        f"""prevent, preventing, to avoid, prevention of, [prophylaxis|prophylactic|prophylactically|ppx] [for|against|
        of], [protect|protects|protection] [against|from], [may|could|can|might|will] [cause|develop|lead to|result in],
        [vaccine|vaccinated|vaccination|immunized|immunization|immunisation|booster|inoculated|immunity] [for|against|
        to], immune to, up to date [on|with|for], [screen|screened|screening] for, predispose to, consented for, safety
        [netted|netting] [re|for|about], prophylactic [antibiotics|heparin|anticoagulation] [for|against], {_TAUGHT}
        [on|about|regarding|of|] [the|] {_SIGNS}""",
    ),
    (
        Cue(AFTER, (compound,)),
        """precautions, prophylaxis, prophy, ppx, prevention, vaccine, vaccination, vax, immunization, immunisation,
        shot, jab, booster, toxoid, immune, immunity, screen, screening, awareness, warning signs, warnings""",
    ),
    (
        Cue((("conditional", "yes"),), (preceding,), role=Role.PREPOSITION),
        "at rest, [on|with|upon] [exertion|exercise|activity|movement], when [lying|walking|standing|eating]",
    ),
    # How sure it is
    (
        Cue(HIGH, (phrase,), denied=()),
        "consistent with, c/w, compatible with, diagnostic of, definite, obvious, proven",
    ),
    (Cue(HIGH, (last_subject, phrase), denied=LOW), "confirmed"),
    (
        Cue(MODERATE, (phrase, last_subject), denied=LOW),
        "probable, probably, potentially, likely, suspected, presumed, presumably, presumptive, favored",
    ),
    (Cue(MODERATE, (adjective,)), "apparent"),
    (
        Cue(MODERATE, (phrase,)),
        """suspect, [suspicious|suspicion|concerning|worrisome] [for|of], c/f, suggestive of, suggest, suggesting,
        suggested, favor, in favor of""",
    ),
    (
        Cue(LOW, (phrase, last_subject)),
        "possible, possibly, poss, questionable, equivocal, unlikely, doubtful, less likely",
    ),
    (
        Cue(LOW, (items, last_subject)),
        f"""[rule|ruling] out, r/o, exclude, excluding, exclusion of, ddx [includes|], differential [diagnosis|]
        [includes|included|including|of|is|], considerations include, [evaluate|eval|assess|check|look|looking] for
        [possible|{_SIGNS}|]""",
    ),
    (Cue(LOW, (sought,)), "[evaluation|evaluated|workup|work up|worked up|test|tested|testing|swabbed|checked] for"),
    (
        Cue(LOW, (guessed,)),
        """[may|might|could] [also|well|] [be|have|represent|reflect|indicate], question of, is possible that,
        [equivocal|indeterminate] for, possibility [of|that], query, perhaps, maybe, consider, whether, doubt, low
        [suspicion|concern|probability|likelihood] [for|of], [not sure|unsure|unclear|uncertain|see|determine|check|
        asked|wonder|wondered] [if|whether]""",
    ),
    (
        Cue(LOW, (subject,)),
        """[is|was|be] [also|] considered, [is|remains|being] [also|still|] [a possibility|a consideration|possible],
        [is|remains|] [in|on] the differential""",
    ),
    (Cue(LOW, (result,)), "pending, sent, ordered, indeterminate, inconclusive"),
    (Cue(LOW, (alternatives,), role=Role.JOINER), "versus, vs"),
    (
        Cue((*_THOUGHT, *MODERATE), (guessed,), denied=_THOUGHT),
        """think, thought, believe, believed, [felt|feel] [like|that|to be|to have], [concern|concerned] [for|about|of|
        that], [concern|suspicion|worry] [is|was|remains] [for|that], [worried|worry] [about|that|],
        afraid [of|that], fear [of|that], wonder""",
    ),
    # How it goes
    (_change("worsening"), "worse, worsening, worsened, worsen, deteriorating, deteriorated, progressive, progressed"),
    (Cue((("change", "worsening"),), (phrase,), denied=_UNCHANGED), "[exacerbation|progression|worsening|flare] of"),
    (Cue((("change", "worsening"),), (preceding,)), "exacerbation, flare"),
    (_change("improving"), "better, improving, improved, improve, resolving, easing, eased, relieved"),
    (Cue((("change", "improving"),), (phrase,), denied=_UNCHANGED), "[improvement|relief] [in|of]"),
    (_change("increasing"), "increasing, increased, enlarging, growing, more frequent"),
    (Cue((("change", "increasing"),), (phrase,), denied=_UNCHANGED), "increase in"),
    (_change("decreasing"), "decreasing, decreased, reduced, lessened, shrinking, less frequent"),
    (Cue((("change", "decreasing"),), (phrase,), denied=_UNCHANGED), "[decrease|reduction] in"),
    (_change("unchanging"), "unchanged, stable"),
    (Cue((), (phrase, subject), denied=_UNCHANGED), "[interval|] change [in|], improvement, relief"),
    (_change("changing"), "changing, changed, evolving, fluctuating"),
    (
        Cue((("change", "recurrence"),), (adjective, subject)),
        "recurrent, recurring, recurred, recurrence, relapsed, another",
    ),
    (Cue((("change", "recurrence"),), (phrase,)), "[recurrence|relapse] of"),
    (Cue((("change", "recurrence"),), (last_subject,), denied=NO), "again, came back, returned"),
    (
        Cue((("intermittency", "yes"),), (phrase, subject), denied=()),
        """intermittent, intermittently, episodic, occasional, occasionally, sporadic, periodic, on and off, off and on,
        [comes|come|came] and [goes|go|went], waxing and waning, sometimes, at times, [bouts|spells] of""",
    ),
    (
        Cue((("intermittency", "no"),), (phrase, subject), denied=()),
        "constant, constantly, continuous, unrelenting, nonstop",
    ),
    (_phase(BEGAN, phrase), "onset of, developed, developing, [began|started] [having|to have|with]"),
    (_phase(BEGAN, adjective), "new"),
    (_phase(BEGAN, subject), "began, begun, started, starting, beginning, appeared"),
    (_phase(BEGAN, adjective, subject), "onset"),
    (_phase(GOES_ON, phrase, subject), "continue, continued, continuing, ongoing, persistent, persisting, still"),
    (_phase(GOES_ON, subject), "persist, persisted"),
    (_phase(BEGAN, phrase), "[newly|recently] diagnosed [with|], new diagnosis of"),
    (
        _phase(GOES_ON, phrase),
        """[incomplete|partial|slow|near|nearly complete|near complete|document|ensure|confirm|assess|for|until|await]
        [complete|] resolution of, [on|undergoing|receiving] [chemotherapy|chemo|radiation|treatment] for,
        being treated for""",
    ),
    (
        _phase(GOES_ON, subject, adjective),
        "[partially|partly|incompletely|nearly|almost|mostly] [completely|] resolved",
    ),
    (_phase(GOES_ON, latest), "but [then|has|later|it|] [returned|recurred|came back]"),
    (_phase(ENDED, subject, adjective), "resolved"),
    (
        _phase(ENDED, subject),
        "abated, subsided, stopped, ceased, ended, cleared, disappeared, gone, went away, settled",
    ),
    (_phase(ENDED, phrase), "[resolution|cessation] of, recovered from"),
    (_phase(ENDED, predicate), "no longer"),
    (_phase(ENDED, subject), "no longer [seen|present|visible|evident|visualized|noted|a problem|an issue]"),
    (Cue((), (subject,), denied=GOES_ON, entity=PHASE), "resolve, stop, subside, go away"),
    # What ends a cue's reach
    (Cue(role=Role.STOP), "[apart|aside] from, other than, with the exception of, [positive|pos] for, as evidenced by"),
    (Cue(role=Role.PREPOSITION), "[due|secondary|attributed|related|attributable] to, d/t, 2/2, w/, in the setting of"),
    (Cue(role=Role.JOINER), "as well as"),
    (
        Cue(role=Role.TURN),
        """presents, presented, presenting, re presented, biba, bib, sent in, p/w, [comes|came|brought] [in|to], here
        [for|with|w/|today], [complains|complaining|complained] of, c/o, chief complaint, found to have, referred [to|
        for|by|with], seen [for|today], on [physical|] [exam|examination]""",
    ),
    # Events, and words that order them
    (
        Cue(entity=EVENT),
        """admission, transfer, transferred, consult, consulted, consultation, discharged, arrival, presentation,
        hospitalization, hospitalized, fall, fell, accident, collision, crash, mva, mvc, assault, surgery, operation,
        delivery, birth, transplant, chemotherapy""",
    ),
    (Cue(entity=EVENT, role=Role.TURN), "admitted, readmitted"),
    (
        Cue((("order", "precedes"),), entity=ORDER, role=Role.PREPOSITION),
        "before, prior to, until, preceding, followed by",
    ),
    (Cue((("order", "during"),), entity=ORDER), "during, while, whilst, throughout"),
    (
        Cue((("order", "follows"),), entity=ORDER, role=Role.PREPOSITION),
        "after, following, since, subsequent to, preceded by",
    ),
    (Cue(entity=TIME), "now, today, currently, presently, at [present|this time], tonight"),
]


def cue_phrases() -> Iterator[tuple[str, Cue]]:
    return ((phrase, cue) for cue, patterns in _CUES for phrase in spelt_out(patterns))
