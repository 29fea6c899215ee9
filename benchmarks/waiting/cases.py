"""What is timed in Python and at the command line, and the plainest way to do a like job with a common library."""

from typing import NamedTuple


class Code(NamedTuple):
    name: str
    timed: str
    #: Runs first, and is not timed.
    before: str = ""


#: As in a notebook whose first cell has run. A command gets none of this.
KERNEL = "import numpy as np, pandas as pd, satwidget as sw, shutil; from satwidget import Review\n"


def opened(name, reviewer="first"):
    """A copy, since some cases change it."""
    return f"shutil.copy('{name}.review', 'out/copy.review'); review = Review('out/copy.review', reviewer='{reviewer}')"


READ, SAMPLE = opened("read"), opened("sample")
LEARNER = f"shutil.copytree('learner.review.features', 'out/copy.review.features'); {opened('learner')}"
FRAME = "notes = pd.read_parquet('notes.parquet')"
TABLE = f"{READ}; table = review.to_frame()"
TABLE_WITH_TEXT = f"{READ}; table = review.to_frame(text=True)"
LABELLED = "texts, labels = map(pd.read_parquet('labelled.parquet').get, ['text', 'label'])"
SCORED = "scored = pd.read_csv('scored.csv')"
ENROLLED = "enrolled = open('enrolled.txt').read().split()"
TFIDF = (
    "from sklearn.feature_extraction.text import TfidfVectorizer as V\nV(ngram_range=(1, 2), min_df=4).fit_transform"
)
#: The files are read once beforehand, or whichever of two cases came first would also wait for the disk.
CACHED = "from pathlib import Path\nfor file in Path('texts').iterdir(): file.read_bytes()"

CSV = Code("pandas reads it", "pd.read_csv('notes.csv')")
TO_SQLITE = Code(
    "pandas reads it into SQLite", "import sqlite3; pd.read_csv('notes.csv').to_sql('n', sqlite3.connect('out/n'))"
)
FROM_SQLITE = Code(
    "pandas reads the notes from SQLite",
    "import sqlite3; pd.read_sql('SELECT * FROM notes', sqlite3.connect('read.review'))",
)
LOG = Code(
    "pandas reads the log from SQLite",
    "import sqlite3; pd.read_sql('SELECT * FROM events', sqlite3.connect('read.review'))",
)
COMMITS = Code(
    "SQLite commits 200 rows",
    "for _ in range(200): db.execute('INSERT INTO t VALUES (1)'); db.commit()",
    "import sqlite3; db = sqlite3.connect('out/n'); db.execute('CREATE TABLE t (a)')",
)
VECTORISER = Code("scikit-learn's TF-IDF", f"{TFIDF}(notes.text)", FRAME)
SMALL_VECTORISER = Code("scikit-learn's TF-IDF of them", f"{TFIDF}(texts)", LABELLED)
SCAN = Code("pandas scans the notes", "notes.text.str.contains('seizure', case=False)", FRAME)
WORDS = Code("a pattern splits the words", "notes.text[: len(notes) // 5].str.findall(r'\\w+')", FRAME)
CHART = Code(
    "Altair saves one chart",
    "import altair as alt; alt.Chart(scored[:200]).mark_line().encode(x='score', y='label').save('out/a.svg')",
    SCORED,
)
FOREST = Code(
    "scikit-learn cross-validates a forest",
    "from sklearn.ensemble import RandomForestRegressor as F; from sklearn.model_selection import cross_val_score\n"
    "cross_val_score(F(), scored[['score']], scored.label.cumsum())",
    SCORED,
)
EVENTS = Code(
    "pandas reads and counts the events", "pd.read_parquet('events.parquet').value_counts(['patient', 'code'])"
)
COPY = Code("copying the file", "shutil.copy('read.review', 'out/b')")
START = Code("importing pandas", "import pandas")

PRESSES = (
    "for _ in range(200):\n    with review.transaction(): review.label(note.id, 'No'); note = review.next(wait=False)\n"
)

PYTHON = [
    (Code("read notes: CSV", "sw.read_notes('notes.csv')"), CSV),
    (
        Code("read notes: Parquet", "sw.read_notes('notes.parquet')"),
        Code("pandas reads it", "pd.read_parquet('notes.parquet')"),
    ),
    (
        Code("read notes: Excel", "sw.read_notes('notes.xlsx')"),
        Code("pandas reads it, with calamine", "pd.read_excel('notes.xlsx', engine='calamine')"),
    ),
    (
        Code("read notes: JSON lines", "sw.read_notes('notes.jsonl')"),
        Code("pandas reads it", "pd.read_json('notes.jsonl', lines=True)"),
    ),
    (
        Code("read notes: a folder of text files", "sw.read_notes('texts')", CACHED),
        Code("a plain read of each", "[file.read_text('utf-8') for file in Path('texts').iterdir()]", CACHED),
    ),
    (
        Code("read notes: FHIR", "sw.read_notes('fhir.ndjson')"),
        Code(
            "json and base64",
            "[b64decode(loads(line)['content'][0]['attachment']['data']).decode() for line in open('fhir.ndjson')]",
            "from base64 import b64decode; from json import loads",
        ),
    ),
    (
        Code("read notes: RTF in a CSV", "sw.read_notes('rtf.csv')"),
        Code("striprtf", "pd.read_csv('rtf.csv').text.map(rtf_to_text)", "from striprtf.striprtf import rtf_to_text"),
    ),
    (
        Code("read notes: HTML in a CSV", "sw.read_notes('html.csv')"),
        Code(
            "Beautiful Soup",
            "pd.read_csv('html.csv').text.map(lambda page: BeautifulSoup(page, 'html.parser').get_text())",
            "from bs4 import BeautifulSoup",
        ),
    ),
    (Code("create, to the first note", "Review('out/a.review', 'notes.csv').next()"), TO_SQLITE),
    (Code("create, by patient", "Review('out/a.review', 'notes.csv', group='patient').next()"), TO_SQLITE),
    (Code("create, from a folder", "Review('out/a.review', 'texts', learn=False).next()"), TO_SQLITE),
    (Code("create, from FHIR", "Review('out/a.review', 'fhir.ndjson', learn=False).next()"), TO_SQLITE),
    (
        Code("create, with a learner", "Review('out/a.review', 'notes.csv', score=False, keywords=['seiz']).next()"),
        VECTORISER,
    ),
    (
        Code("create a validation", "sw.validate('out/a.review', 'notes.csv', predicted='score', cutoff=1.5).next()"),
        TO_SQLITE,
    ),
    (Code("reopen, with the status", "review = Review('read.review'); review.next(); review.status()"), LOG),
    (Code("reopen, with a learner", "review = Review('learner.review'); review.next(); review.status()"), FROM_SQLITE),
    (Code("run the same cell again", "Review('read.review', 'notes.parquet', patient='patient')"), FROM_SQLITE),
    (Code("200 labels", PRESSES, f"{READ}; note = review.next()"), COMMITS),
    (Code("200 labels, with a learner", PRESSES, f"{LEARNER}; note = review.next()"), COMMITS),
    (Code("plan and back-test", "review.plan(); review.backtest()", READ), LOG),
    (Code("team and agreement", "review.team(); review.agreement(); review.disputes()", READ), LOG),
    (Code("accuracy of a validation", "review.accuracy(); review.sample.by_cutoff()", SAMPLE), LOG),
    (Code("the first search, which builds the index", "review.search('seizure')", READ), SCAN),
    (Code("a search after reopening", "review.search('seizure')", "review = Review('read.review')"), SCAN),
    (
        Code(
            "add ten notes, with a learner",
            "review.add_notes(pd.DataFrame({'id': list('abcdefghij'), 'text': 'A seizure.'})); review.next()",
            f"{LEARNER}; review.next()",
        ),
        FROM_SQLITE,
    ),
    (
        Code(
            "replace the scores",
            "review.replace_scores('scores.csv'); review.next()",
            "review = Review('out/a.review', 'notes.csv')",
        ),
        FROM_SQLITE,
    ),
    (Code("import labels for a tenth", "review.import_labels('labels.csv')", READ), LOG),
    (Code("re-check doubted labels", "review.codebook.recheck(doubted=100)", READ), SMALL_VECTORISER),
    (Code("withdraw a note", "review.codebook.withdraw(['N0000001'])", READ), COPY),
    (
        Code(
            "pre-read 1,000 notes with an instant reader",
            "review.preread(lambda text, question: sw.prereading.Answer(0.5))",
            f"{LEARNER}; review.codebook.criteria = 'A seizure'; review.next()",
        ),
        COMMITS,
    ),
    (Code("the table of labels, with text", "review.to_frame(text=True)", READ), FROM_SQLITE),
    (
        Code("export to Excel", "review.export('out/a.xlsx')", READ),
        Code(
            "pandas writes the table", "table.drop(columns='time').to_excel('out/a.xlsx', engine='xlsxwriter')", TABLE
        ),
    ),
    (
        Code("export to CSV, with text", "review.export('out/a.csv', text=True)", READ),
        Code("pandas writes the table", "table.to_csv('out/a.csv')", TABLE_WITH_TEXT),
    ),
    (
        Code("export by patient, to REDCap", "review.export('out/a.csv', by='patient', format='redcap')", READ),
        Code("pandas writes the table of notes", "table.to_csv('out/a.csv')", TABLE),
    ),
    (
        Code("export to Label Studio, with text", "review.export('out/a.json', text=True)", READ),
        Code("pandas writes the table", "table.to_json('out/a.json', date_format='iso')", TABLE_WITH_TEXT),
    ),
    (Code("the first report", "review.report('out/a.html')", READ), CHART),
    (Code("the first report of a validation", "review.report('out/a.html')", SAMPLE), CHART),
    (Code("verify a trail", "sw.verify('trail.jsonl')"), LOG),
    (Code("copy a review", "review.copy_to('out/b.review')", READ), COPY),
    (Code("problem lists of a fifth", "sw.clinical.problem_list(notes[: len(notes) // 5])", FRAME), WORDS),
    (Code("compare_models on a fifth", "sw.saturation.compare_models(scored)", SCORED), FOREST),
    (
        Code(
            "a saturation study of a fifth",
            "study = sw.SaturationStudy({'a': scored, 'b': scored})\n"
            "study.correlations(); study.precision_test(); study.stopping()",
            SCORED,
        ),
        FOREST,
    ),
    (Code("simulate the stop on a fifth", "sw.stopping.simulate(scored.label)", SCORED), COMMITS),
    (
        Code(
            "simulate the learner on a fifth",
            "sw.ranking.simulate(texts, labels, priors=[labels.argmax(), labels.argmin()])",
            LABELLED,
        ),
        SMALL_VECTORISER,
    ),
    (Code("fit a ranker to a fifth", "sw.ranking.SvmRanker().fit(texts, labels)", LABELLED), SMALL_VECTORISER),
    (
        Code(
            "score the notes with it",
            "ranker.decision_function(notes.text)",
            f"{FRAME}; {LABELLED}; ranker = sw.ranking.SvmRanker().fit(texts[:2000], labels[:2000])",
        ),
        VECTORISER,
    ),
    (
        Code(
            "rank as many patients, to the first card",
            "sw.review_patients('out/a.review', events, sw.matching.PatientRanker().fit(events, enrolled)).next()",
            f"{ENROLLED}; events = 'events.parquet'",
        ),
        EVENTS,
    ),
]


def command(line):
    return Code(
        f"satwidget {line.replace('read.review', '…').replace('out/', '')}",
        f"from satwidget.cli import main; assert not main({line.split()})",
    )


COMMANDS = [
    (Code("satwidget --help", "from satwidget.cli import main\ntry: main(['--help'])\nexcept SystemExit: pass"), START),
    (command("status read.review"), START),
    (command("status learner.review"), START),
    (command("export read.review out/a.xlsx"), START),
    (command("report read.review out/a.html"), START),
    (command("verify trail.jsonl"), START),
    (command("copy read.review out/a.review"), START),
]
