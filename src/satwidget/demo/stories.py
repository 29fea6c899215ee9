"""What happened in a synthetic encounter.

The label turns on durations, negations and tense, which a bag of words sees poorly. So positives and negatives
share their vocabulary, as they do in real notes.
"""

from dataclasses import dataclass
from random import Random

LABELS = {"Status epilepticus": True, "Refractory": True, "Brief seizure": False, "No seizure": False}
CRITERIA = (
    "Status epilepticus: a seizure of 5 minutes or more at this visit, or several with no recovery between. "
    "Refractory: it outlasted two drugs."
)
KEYWORDS = [
    "seiz",
    "status epilepticus",
    "convuls",
    "shak",
    "jerk",
    "stiff",
    "minutes",
    "lorazepam",
    "midazolam",
]

MOVEMENTS = [
    "a generalized tonic-clonic seizure",
    "rhythmic jerking of the left arm with eye deviation",
    "stiffening followed by shaking of all four limbs",
    "a convulsion with drooling and blue lips",
    "staring and lip smacking with no response to voice",
    "twitching of the right face and hand",
]
WITNESSES = ["Mother", "Father", "The school nurse", "A grandparent", "The paramedic crew", "A babysitter"]
RESCUE_DRUGS = ["IV lorazepam", "intranasal midazolam", "rectal diazepam"]
SECOND_DRUGS = ["levetiracetam", "fosphenytoin", "valproate"]
#: A complaint, its diagnosis and its plan.
ILLNESSES = [
    ("cough and wheeze", "Asthma exacerbation", "Albuterol every 4 hours and a short course of steroids."),
    ("fever and ear pain", "Acute otitis media", "Amoxicillin for 10 days. Acetaminophen as needed."),
    ("vomiting and loose stools", "Gastroenteritis", "Ondansetron, then oral fluids in small sips."),
    ("pain in the right wrist after a fall", "Buckle fracture", "Splint applied. Orthopedics in one week."),
    ("headache with light sensitivity", "Migraine", "Fluids and ketorolac. Keep a headache diary."),
    ("fever and a runny nose", "Viral upper respiratory infection", "Supportive care at home."),
    ("belly pain and hard stools", "Constipation", "Polyethylene glycol daily for two weeks."),
    ("an itchy rash on both arms", "Contact dermatitis", "Hydrocortisone cream twice a day."),
]


@dataclass(frozen=True)
class Story:
    label: str
    complaint: str
    event: str
    diagnosis: str
    plan: str


def story(random: Random) -> Story:
    tellers = {_refractory: 0.6, _status: 2.0, _brief: 9, _mimic: 3, _past: 6, _unrelated: 79.4}
    return random.choices(list(tellers), list(tellers.values()))[0](random)


def _spell(random: Random, minutes: int) -> str:
    witness, movement = random.choice(WITNESSES), random.choice(MOVEMENTS)
    hour, minute = random.randint(6, 22), random.randint(0, 15)
    length = "1 minute" if minutes == 1 else f"{minutes} minutes"
    return random.choice(
        [
            f"{witness} saw {movement} that lasted about {length}.",
            f"{witness} describes {movement}, timed at {length}.",
            f"{witness} reports {movement}, from {hour}:{minute:02} until {hour}:{minute + minutes:02}.",
        ]
    )


def _seizure(random: Random, label: str, event: str, named: float) -> Story:
    """The story of a seizure. `named` is the chance that its diagnosis says "status epilepticus", rightly or not."""
    complaint = random.choice(["a seizure", "a shaking episode", "an unresponsive spell", "fever and a seizure"])
    diagnosis = random.choice(["Breakthrough seizure", "Seizure with fever", "First unprovoked seizure"])
    if random.random() < named:
        worries = [f"{diagnosis}, not status epilepticus", f"{diagnosis}. Status epilepticus last year"]
        diagnosis = "Status epilepticus, now resolved" if LABELS[label] else random.choice(worries)
    plans = [
        "Observe overnight with seizure precautions. EEG in the morning.",
        f"Start {random.choice(SECOND_DRUGS)}. Neurology clinic in two weeks.",
        "Home once back to baseline. Intranasal midazolam for any seizure over 5 minutes.",
    ]
    return Story(label, complaint, event, diagnosis, random.choice(plans))


def _refractory(random: Random) -> Story:
    event = (
        f"{_spell(random, random.randint(20, 44))} It went on despite {random.choice(RESCUE_DRUGS)} and a load of "
        f"{random.choice(SECOND_DRUGS)}, and ended on {random.choice(['a midazolam infusion', 'phenobarbital'])}."
    )
    return _seizure(random, "Refractory", event, named=0.7)


def _status(random: Random) -> Story:
    endings = [f"It stopped after {random.choice(RESCUE_DRUGS)}.", "It stopped without treatment."]
    event = f"{_spell(random, random.randint(5, 25))} {random.choice(endings)}"
    if random.random() < 0.2:
        event = f"{_spell(random, random.randint(1, 4))} Two more followed, and the child did not wake between them."
    return _seizure(random, "Status epilepticus", event, named=0.45)


def _brief(random: Random) -> Story:
    endings = [
        "It stopped without treatment.",
        f"It stopped after {random.choice(RESCUE_DRUGS)}.",
        f"The child slept for {random.randint(10, 40)} minutes afterwards.",
        "One more followed hours later, and the child was awake and playing between them.",
    ]
    return _seizure(random, "Brief seizure", f"{_spell(random, random.randint(1, 4))} {random.choice(endings)}", 0.2)


def _mimic(random: Random) -> Story:
    diagnosis = random.choice(["Functional spell", "Rigors from fever", "Dystonic reaction"])
    event = (
        f"{random.choice(WITNESSES)} saw shaking of all four limbs for {random.randint(2, 30)} minutes, and there "
        "was concern for status epilepticus. The same movements on video EEG showed no seizure."
    )
    return Story("No seizure", "a shaking episode", event, diagnosis, "Reassurance. Primary care within a week.")


def _past(random: Random) -> Story:
    complaint, diagnosis, plan = random.choice(ILLNESSES)
    event = random.choice(
        [
            f"Has epilepsy, with status epilepticus {random.randint(2, 5)} years ago. No seizure since.",
            f"Takes {random.choice(SECOND_DRUGS)} for epilepsy. Seizure-free for {random.randint(3, 20)} months.",
            f"A sibling once had a seizure that lasted {random.randint(10, 40)} minutes. The child has had none.",
        ]
    )
    return Story("No seizure", complaint, event, diagnosis, plan)


def _unrelated(random: Random) -> Story:
    complaint, diagnosis, plan = random.choice(ILLNESSES)
    event = random.choice(
        [
            f"Symptoms began {random.randint(2, 6)} days ago and are worse at night.",
            f"It comes in bouts of about {random.randint(5, 40)} minutes. No sick contacts.",
            "Eating less than usual but drinking well. No fainting, stiff neck or seizure.",
        ]
    )
    return Story("No seizure", complaint, event, diagnosis, plan)
