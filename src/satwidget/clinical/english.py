"""How clinicians name conditions, beyond the ontologies' own names."""

import re

from satwidget.clinical.tokens import words

#: Other words for conditions, each with a name that the ontologies know. Those in capitals match only so.
ALIASES = {
    "seizure": "seizing, seized, convulsion, convulsing, convulsed, sz, seizure activity",
    "bilateral tonic-clonic seizure": "[generalized|] tonic clonic seizure, gtc, gtcs",
    "fever": "febrile, feverish, pyrexial, pyrexic",
    "vomiting": "vomited, vomit, throwing up, threw up",
    "nausea": "nauseated, nauseous",
    "nausea and vomiting": "n/v",
    "cough": "coughing, coughed",
    "dyspnea": "SOB, short of breath, dyspneic, breathless, difficulty breathing, trouble breathing",
    "exertional dyspnea": "DOE",
    "wheezing": "wheeze, wheezy",
    "dizziness": "dizzy",
    "unresponsiveness": "unresponsive",
    "syncope": "fainted, fainting, passed out, syncopal episode, blackout",
    "loss of consciousness": "LOC, lost consciousness, unconscious, unconsciousness",
    "confusion": "confused, disoriented, disorientation",
    "drowsiness": "drowsy, somnolent, somnolence",
    "lethargy": "lethargic",
    "coma": "comatose",
    "agitation": "agitated",
    "anxiety": "anxious",
    "fatigue": "fatigued, tiredness",
    "pruritus": "itch, itchy, itchiness, itching",
    "skin rash": "rash",
    "pain": "painful, ache, aching",
    "edema": "edematous",
    "erythema": "erythematous, redness",
    "jaundice": "jaundiced, icteric",
    "cyanosis": "cyanotic, cyanosed",
    "pallor": "pale",
    "anemia": "anemic",
    "obesity": "obese",
    "dehydration": "dehydrated",
    "tachycardia": "tachycardic",
    "bradycardia": "bradycardic",
    "tachypnea": "tachypneic",
    "hypotension": "hypotensive",
    "hypertension": "htn, hypertensive, high blood pressure",
    "hypoxemia": "hypoxic, hypoxia, hypoxemic, desaturation",
    "hyperhidrosis": "diaphoresis, diaphoretic, sweats",
    "diabetes mellitus": "DM, diabetic, diabetes",
    "type II diabetes mellitus": "t2dm, dm2, dmii, niddm, type 2 dm",
    "type I diabetes mellitus": "t1dm, dm1, iddm, type 1 dm",
    "diabetic ketoacidosis": "dka",
    "asthma": "asthmatic",
    "sepsis": "septic",
    "abnormal bleeding": "bleeding, bleed, hemorrhage",
    "gastrointestinal hemorrhage": "gi [bleed|bleeding]",
    "heart murmur": "murmur",
    "crackles": "rales, crepitations",
    "neoplasm": "tumor, tumour",
    "cancer": "malignancy, cancer",
    "myocardial infarction": "MI, stemi, nstemi",
    "congestive heart failure": "chf, hfref, hfpef",
    "coronary artery disease": "CAD, IHD",
    "atrial fibrillation": "afib, a fib, AF",
    "supraventricular tachycardia": "svt",
    "stroke": "cva, cerebrovascular accident",
    "transient ischemic attack": "TIA",
    "deep venous thrombosis": "dvt, deep vein thrombosis",
    "chronic obstructive pulmonary disease": "copd",
    "acute respiratory distress syndrome": "ards",
    "obstructive sleep apnea": "OSA",
    "upper respiratory tract infection": "upper respiratory tract infection, URI, urti, upper respiratory infection",
    "urinary tract infection": "uti",
    "acute kidney injury": "AKI, ARF",
    "chronic kidney disease": "ckd",
    "stage 5 chronic kidney disease": "esrd",
    "benign prostatic hyperplasia": "bph",
    "gastroesophageal reflux": "gerd, gord, acid reflux",
    "inflammatory bowel disease": "ibd",
    "irritable bowel syndrome": "ibs",
    "hyperlipidemia": "hld",
    "systemic lupus erythematosus": "SLE, lupus",
    "osteoarthritis": "djd",
    "tuberculosis": "TB",
    "HIV infectious disease": "hiv",
    "COVID-19": "covid",
    "increased intracranial pressure": "[raised|elevated] [intracranial pressure|icp]",
    "oliguria": "[reduced|decreased|low] urine output",
    "influenza": "flu",
    "attention deficit hyperactivity disorder": "adhd",
    "post-traumatic stress disorder": "ptsd",
    "traumatic brain injury": "tbi",
    "subarachnoid hemorrhage": "SAH",
    "bone fracture": "fracture, fractured, fx",
}
#: The ontologies give these as synonyms of something narrower.
OWN_CONCEPTS = ("dizziness", "weakness", "heartburn", "unresponsiveness", "infection", "thrombosis", "thrombus")
#: Words that deny a condition in themselves.
DENIALS = {"afebrile": "fever", "apyrexial": "fever", "anicteric": "jaundice", "nontender": "tenderness"}

#: Conditions in their own right, which take the words before them that say where or of what sort.
HEADS = words(
    """pain ache swelling mass lump lesion nodule cyst polyp tumor cancer carcinoma metastasis metastase ulcer
    ulceration abscess infection inflammation injury trauma laceration abrasion contusion bruise bruising burn sprain
    fracture dislocation tear rupture perforation obstruction occlusion stenosis stricture thrombus embolus infarct
    infarction ischemia aneurysm hernia prolapse fistula effusion edema bleeding hemorrhage tenderness weakness
    numbness tingling stiffness cramp spasm discomfort soreness distension distention enlargement dilatation
    thickening atrophy hypertrophy deformity malformation anomaly palsy paralysis rash eruption blister papule
    pustule opacity infiltrate consolidation calcification calculus calculi stone toxicity poisoning overdose shock
    distress allergy insufficiency regurgitation dysfunction impairment deficit malaise rigors chills bloating
    lightheadedness unresponsiveness irritation congestion adhesion erosion gangrene incontinence retention shaking
    twitching induration meningism microcalcification leak guarding rhonchi bruit gallop"""
)
#: These are conditions only with such words.
NEEDY_HEADS = words(
    """disease disorder syndrome failure deficiency defect abnormality loss discharge disturbance damage attack arrest
    compression abuse dependence intolerance degeneration instability collapse block reaction"""
)
_PLACES = words(
    """head face scalp eye eyelid ear nose mouth lip tongue tooth jaw throat neck shoulder arm elbow wrist hand finger
    thumb chest breast rib back spine flank abdomen groin hip buttock thigh knee leg calf shin ankle foot heel toe limb
    extremity joint muscle bone skin nerve brain cord heart valve artery vein lung lobe airway liver kidney bladder
    bowel colon stomach gallbladder thyroid prostate tissue wall node lymph cell tendon ligament disc disk wound blood
    weight hearing vision memory hair sleep drug alcohol substance tobacco iron vitamin organ tract quadrant upper lower
    sensory motor respiratory urinary pulmonary coronary biliary virus"""
)
_ADJECTIVE = re.compile(r"[a-z]{2,}(?:al|ic|ar|ary|ous|oid|ine|ile)")
_NOT_MODIFIERS = words(
    """several normal abnormal initial additional general clinical physical medical surgical final total usual unusual
    typical atypical minimal occasional potential previous obvious serious various numerous similar particular regular
    clear specific nonspecific chronic bilateral unilateral hospital interval reveal appear year near while examine
    determine routine baseline necessary primary secondary continuous episodic sporadic periodic suspicious avoid clinic
    residual partial substantial actual eventual critical gradual spontaneous ordinary removal arrival referral"""
)
_SUFFIX = re.compile(
    r"[a-z]{2,}(?:itis|osis|iasis|emia|uria|algia|odynia|opathy|megaly|penia|plegia|paresis|plasia|trophy|ectasia|"
    r"ectasis|malacia|rrhea|rrhage|rrhagia|phagia|phasia|pnea|thorax|ocele|oma|esthesia|kinesia|opia|lithiasis)"
)
#: Names of the ontologies, and words with such an ending, that notes mostly use in another sense.
NOT_CONDITIONS = words(
    """diagnosis prognosis anastomosis symbiosis apoptosis mitosis meiosis hypnosis aponeurosis osmosis stoma stroma
    aroma diploma oklahoma academia homeopathy naturopathy osteopathy anesthesia hemithorax lordosis phagocytosis
    postanesthesia cardioplegia zygoma purposes natremia glycemia sterile sterility cutting collecting aspiration
    tearing dissociation hyperplastic"""
)
#: A word of the name of a disease that people live with for years.
LIFELONG = words(
    """hypertension htn hyperlipidemia dyslipidemia hypercholesterolemia diabetes hypothyroidism hypothyroid asthma copd
    cad coronary cardiomyopathy chf ckd gerd osteoarthritis arthritis osteoporosis gout migraine epilepsy dementia
    alzheimer parkinson schizophrenia depression bipolar glaucoma psoriasis eczema cirrhosis crohn obesity bph apnea"""
)
#: Results that are a condition when said to be out of range.
RESULTS = (
    "[elevated|raised|high|low|increased|decreased|reduced|abnormal] [serum|blood|] [white count|white cell count|wbc|"
    "platelets|platelet count|hemoglobin|hematocrit|sodium|potassium|calcium|glucose|sugar|creatinine|bun|bilirubin|"
    "liver enzymes|lfts|transaminases|troponin|lactate|crp|c reactive protein|esr|inr|psa|"
    "tsh|cholesterol|albumin|lipase|d dimer]"
)


def looks_like_condition(stem: str) -> bool:
    return stem in HEADS or stem in NEEDY_HEADS or (stem not in NOT_CONDITIONS and bool(_SUFFIX.fullmatch(stem)))


def is_modifier(stem: str) -> bool:
    return stem in _PLACES or (stem not in _NOT_MODIFIERS and bool(_ADJECTIVE.fullmatch(stem)))
