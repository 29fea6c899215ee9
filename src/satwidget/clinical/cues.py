"""The English words that say something about a nearby condition, and how far they reach.

The idea of cues with a scope is that of Chapman's NegEx and ConText. The longest phrase wins, so a phrase that does
nothing can shield a cue inside it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from satwidget.clinical.scheme import EVENT, ORDER, PHASE, TIME
from satwidget.clinical.tokens import spelt_out

Sets = tuple[tuple[str, str], ...]


class Cue(NamedTuple):
    #: The attributes that it gives.
    sets: Sets = ()
    #: The most words between it and a condition after it, and before it. With both, its next word decides.
    ahead: int = -1
    behind: int = -1
    #: Whether it runs on through a list with commas.
    lists: bool = False
    #: The attributes whose cues it cuts off: at once, and only once those have had their condition.
    ends: tuple[str, ...] = ()
    ends_later: tuple[str, ...] = ()
    #: Whether it turns to the visit, and so ends a section about the past.
    turns: bool = False
    #: The kind of entity that it is itself.
    entity: str | None = None


NO = (("existence", "no"),)
OTHER = (("experiencer", "other"),)
BEFORE = (("relation_to_visit", "before"),)
AFTER = (("relation_to_visit", "after"),)
IF = (("conditional", "yes"), *AFTER)
THOUGHT = (("mental_state", "yes"),)

_NEAR = ("certainty", "change", "intermittency", "mental_state", "phase")
_CLAIMS = ("existence", *_NEAR)
_ALL = ("experiencer", "conditional", "relation_to_visit", *_CLAIMS)

RELATIVES = (
    "[mother|father|mom|mum|dad|parent|sister|brother|sibling|twin|son|daughter|aunt|uncle|cousin|niece|nephew|wife|"
    "husband|spouse|partner|grandmother|grandfather|grandparent|grandma|grandpa|relative|family member|friend|"
    "roommate|classmate|coworker|mgm|mgf|pgm|pgf]"
)
_WHOSE = "[his|her|their|the|a|the patient's|patient's|]"
_BE = "[is|are|was|were|has been|have been|had been|]"
_HISTORY = "[history|hx]"
_SEEN = (
    "[seen|noted|present|identified|found|detected|appreciated|observed|evident|demonstrated|visualized|reported|"
    "elicited|palpable|heard|confirmed|apparent]"
)
_SHOW = (
    "[have|had|having|show|shown|reveal|revealed|demonstrate|exhibit|report|reported|endorse|experience|experienced|"
    "develop|developed|notice|noticed|note|describe|complain of|complained of|complaining of|find|see|detect|identify|"
    "appreciate|indicate|suggest|suffer from|any|known to have|been diagnosed with|associated with|accompanied by|"
    "consistent with|suggestive of|typical for|typical of|be typical for|believe|think|"
    "appear to have|appear to be|feel|felt]"
)
_NOT = "[not|never|doesn't|didn't|don't|hasn't|haven't|hadn't|isn't|wasn't|weren't|aren't]"
_SEEK = "[return|come back|call|seek|notify|contact]"


def _certain(level: str) -> Sets:
    return (("certainty", level),)


def _change(value: str) -> Cue:
    return Cue((("change", value),), ahead=2, behind=4)


def _phase(value: str, **reach: int) -> Cue:
    return Cue((("phase", value),), entity=PHASE, **reach)  # type: ignore[arg-type]


_CUES: list[tuple[Cue, str]] = [
    # Existence
    (
        Cue(NO, ahead=9, lists=True),
        f"""no, without, w/o, neither, nor, nil, deny, denying, [negative|neg|-ve|unremarkable] for, absence of,
        free of, {_NOT} {_SHOW}, failed to [show|reveal|demonstrate],
        [rules|ruled|ruling] [him|her|the patient] out for,
        ruled out for, [argues|evidence] against, never""",
    ),
    (Cue(NO, ahead=9, behind=3, lists=True), "denies, denied, ruled out, excluded"),
    (Cue(NO, ahead=4), f"{_NOT}, rather than"),
    (Cue(NO, ahead=0), "non"),
    (Cue(NO, ahead=0, behind=3), "absent, negative, neg"),
    (
        Cue(NO, behind=5),
        f"[is|are|was|were|has been|have been|had been] [ruled out|excluded|absent|denied|negative], {_BE} not {_SEEN}",
    ),
    (Cue(NO, behind=0), "free"),
    (
        Cue(),
        f"""not [only|just|necessarily|to mention|improving with|relieved by|responding to|controlled|well controlled],
        gram [negative|neg], [er|pr|her2|receptor|triple|node|coagulase|rh|culture] negative, without contrast,
        without difficulty, whether or not, non [small|hodgkin|st|insulin|specific|productive|bloody|bilious|radiating],
        no [doubt|wonder], [problem|difficulty|trouble|issue] with, [pain|sugar|gluten] free [diet|range],
        small [bowel|intestine], free [air|fluid|t4|wall],
        {_HISTORY} and [physical|examination], {_HISTORY} [of|of the] [present|presenting]
        [illness|complaint], [social|natural|clinical|brief] {_HISTORY}, {_HISTORY} [taking|obtained], as if, even if,
        [by|per|with|to|from|according to] {_WHOSE} {RELATIVES}, {RELATIVES} [has|had] [noticed|noted|seen|been],
        year old, month old, week old, day old, [mild|severe] [to|and]""",
    ),
    # Who
    (
        Cue(OTHER, ahead=14, lists=True),
        f"""{RELATIVES} [also|who|once|each|both|reportedly|] [has|had|have|with|does|died|passed away|developed|
        suffers|suffered|was diagnosed|is diagnosed|diagnosed|is positive|is sick|was sick|is ill|was treated|:],
        [family|fam|maternal|paternal] {_HISTORY}, fhx, sick contact,
        [exposure|exposed] to [someone|a person|a child]""",
    ),
    (Cue(OTHER, ahead=0, lists=True), RELATIVES),
    (
        Cue(OTHER, behind=2),
        f"in {_WHOSE} [maternal|paternal|older|younger|] {RELATIVES}, [runs|run|] in [the|his|her] family",
    ),
    (Cue(ends=("experiencer",), ends_later=_ALL[2:]), "patient, pt, child, himself, herself, personal, personally"),
    # When
    (
        Cue(BEFORE, ahead=12, lists=True),
        f"""[past|past medical|medical|prior|previous|remote|personal|] {_HISTORY} [of|significant for|includes|
        is significant for|notable for|is notable for|remarkable for|positive for|including], h/o, hx, pmh, pmhx,
        [past|past medical|past surgical|prior medical] {_HISTORY}, background of, known case of, known to have,
        comorbidity [include|including], used to have""",
    ),
    (
        Cue(BEFORE, ahead=4),
        "previous, prior, previously, former, remote, old, known, healed, childhood, preexisting, status post, s/p",
    ),
    (Cue(BEFORE, behind=1), "history, survivor, in remission"),
    (Cue(BEFORE, ahead=8, behind=4), "[the|] last time"),
    (
        Cue(IF, ahead=14, lists=True),
        f"""if, unless, in case of, in the event of, should [he|she|they|you|there|the patient|any|it], {_SEEK} for,
        {_SEEK} [immediately|to the ed|to the er|to clinic|the office|care|medical attention] [for|with],
        [watch|watching|look out|be alert] for, return precaution, [as needed|prn] for, warned [about|of]""",
    ),
    (Cue(IF, ahead=0), "prn"),
    (
        Cue(AFTER, ahead=5, lists=True),
        """risk [of|for|include|including|included], [complication|side effect] [may|can] include, to [prevent|avoid],
        not limited to, prevention of, prophylaxis [for|against], [may|could|can|might|will] [cause|develop|lead to]""",
    ),
    (Cue(AFTER, behind=0), "precaution, prophylaxis, prevention, risk, vaccine, vaccination"),
    (
        Cue((("conditional", "yes"),), behind=1),
        "at rest, [on|with|upon] [exertion|exercise|activity|movement], when [lying|walking|standing|eating]",
    ),
    # How sure
    (
        Cue(_certain("high"), ahead=5),
        "consistent with, c/w, compatible with, diagnostic of, definite, definitely, obvious, proven, certainly",
    ),
    (Cue(_certain("high"), ahead=3, behind=2), "confirmed"),
    (
        Cue(_certain("moderate"), ahead=5, behind=2),
        "probable, probably, likely, suspected, presumed, presumably, presumptive, apparent, favored",
    ),
    (
        Cue(_certain("moderate"), ahead=6),
        "suspect, [suspicious|suspicion|concerning|worrisome] [for|of], suggestive of, suggest, suggesting, favor",
    ),
    (Cue(_certain("low"), ahead=5, behind=2), "possible, possibly, questionable, equivocal, unlikely, doubtful"),
    (
        Cue(_certain("low"), ahead=7, lists=True),
        """[rule|ruling] out, r/o, to exclude, [cannot|can't|can not|could not|not|unable to] [rule out|exclude],
        differential [diagnosis|includes|], ddx,
        [evaluate|evaluation|assess|workup|work up|screen|screening|test] for""",
    ),
    (
        Cue(_certain("low"), ahead=5),
        """[may|might|could] [be|have|represent|reflect|indicate], [question|possibility] of, query, perhaps, maybe,
        consider, whether, doubt, low suspicion [for|of], [not sure|unsure|unclear|uncertain] [if|whether]""",
    ),
    (
        Cue(_certain("low"), behind=4),
        f"[cannot|can't|can not|could not|should|must|to] be [ruled out|excluded], {_BE} "
        "not [yet|entirely|] [ruled out|excluded], has not been [ruled out|excluded], [is|was] considered",
    ),
    (Cue(_certain("low"), ahead=2, behind=0), "versus, vs"),
    (
        Cue((*THOUGHT, *_certain("moderate")), ahead=7),
        """think, thought, believe, believed, [felt|feel] [like|that|to be|to have], [concern|concerned] [for|about|of],
        worried, worry, afraid, fear [of|that], wonder""",
    ),
    # How it goes
    (_change("worsening"), "worse, worsening, worsened, worsen, deteriorating, deteriorated, progressive, progressed"),
    (Cue((("change", "worsening"),), ahead=3, behind=0), "exacerbation, exacerbation of, flare, progression of"),
    (_change("improving"), "better, improving, improved, improve, resolving, easing, eased, relieved"),
    (Cue((("change", "improving"),), ahead=3), "improvement [in|of]"),
    (_change("increasing"), "increasing, increased, enlarging, growing, more frequent, increase in"),
    (
        _change("decreasing"),
        "decreasing, decreased, reduced, lessened, shrinking, less frequent, [decrease|reduction] in",
    ),
    (_change("unchanging"), "unchanged, stable, [no|without] [significant|interval|] change"),
    (Cue((("change", "unchanging"),), ahead=3, ends=("existence",)), "no [significant|interval|] [change|increase] in"),
    (Cue((("change", "unchanging"),), ahead=3, behind=4), "[no|without] [improvement|relief] [in|of|], not improved"),
    (_change("changing"), "changing, changed, evolving, fluctuating"),
    (_change("recurrence"), "recurrent, recurring, recurred, recurrence, recurrence of, relapsed, relapse of, another"),
    (Cue((("change", "recurrence"),), behind=2), "again, came back, has returned"),
    (
        Cue((("intermittency", "yes"),), ahead=3, behind=3),
        """intermittent, intermittently, episodic, occasional, occasionally, sporadic, periodic, on and off, off and on,
        [comes|come|came] and [goes|go|went], waxing and waning, sometimes, at times, [bouts|spells] of""",
    ),
    (Cue((("intermittency", "no"),), ahead=3, behind=3), "constant, constantly, continuous, unrelenting, nonstop"),
    (_phase("initiation", ahead=4), "onset of, developed, developing, [began|started] [having|to have|with], new"),
    (_phase("initiation", behind=4), "began, begun, started, starting, beginning, appeared"),
    (_phase("initiation", ahead=2, behind=2), "onset"),
    (
        _phase("continuation", ahead=4, behind=3),
        "continue, continued, continuing, ongoing, persistent, persisting, still",
    ),
    (_phase("continuation", behind=3), "persist, persisted"),
    (_phase("culmination", ahead=1, behind=5), "resolved"),
    (
        _phase("culmination", behind=3),
        "abated, subsided, stopped, ceased, ended, cleared, disappeared, gone, went away",
    ),
    (_phase("culmination", ahead=4), "[resolution|cessation] of, no longer [has|having|], recovered from"),
    (_phase("continuation", behind=4), f"{_NOT} [yet|fully|] [resolved|stopped|subsided|stop|resolve]"),
    # What ends a cue's reach
    (
        Cue(ends=_ALL),
        """;, but, however, although, though, whereas, nevertheless, except, [apart|aside] from, other than,
        with the exception of""",
    ),
    (
        Cue(ends=_ALL, turns=True),
        """[presents|presented|presenting|re presented] [with|to|for|today|], [comes|came|brought] [in|to],
        [complains|complaining|complained] of, c/o, here [for|with], chief complaint, found to have,
        on [physical|] [exam|examination]""",
    ),
    (
        Cue(ends=_CLAIMS),
        """positive [for|], [reports|endorses|admits to|notes], due to, because, despite, [secondary|attributed] to,
        [cause|source|etiology|reason|explanation] [of|for], to [explain|account for], only, just, instead,
        for [his|her]""",
    ),
    (
        Cue(ends_later=(*_CLAIMS, "relation_to_visit")),
        """he, she, they, we, i, it, there, who, which, is, are, was, were, has, have, had, does, did, shows, showed,
        revealed, reveals, reported, states, feels, given, so, treated, with [a|an|mild|moderate|severe|some|small]""",
    ),
    (
        Cue(ends_later=("existence",)),
        "mild, moderate, trace, minimal, slight, small, normal, soft, good, regular, and [a|an]",
    ),
    # Events, and words that order them
    (
        Cue(entity=EVENT),
        """admission, transfer, transferred, consult, consulted, consultation, discharged, arrival, presentation,
        hospitalization, hospitalized, fall, fell, accident, collision, crash, mva, mvc, assault, surgery, operation,
        delivery, birth, transplant, chemotherapy""",
    ),
    (Cue(entity=EVENT, ends=_ALL), "admitted, readmitted"),
    (Cue((("order", "precedes"),), entity=ORDER), "before, prior to, until, preceding, followed by"),
    (Cue((("order", "during"),), entity=ORDER), "during, while, whilst, throughout"),
    (Cue((("order", "follows"),), entity=ORDER), "after, following, since, subsequent to, preceded by"),
    (
        Cue(entity=TIME, ends=("relation_to_visit",)),
        "now, today, currently, presently, at [present|this time], tonight",
    ),
]


def cue_phrases() -> Iterator[tuple[str, Cue]]:
    return ((phrase, cue) for cue, patterns in _CUES for phrase in spelt_out(patterns))
