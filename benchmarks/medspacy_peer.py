"""Run by the Python of an environment with medspaCy, which needs an older NumPy. Takes a job as JSON on its input."""

import json
import sys
import time

import medspacy
from loguru import logger
from medspacy.ner import TargetRule


def attributes(nlp, text, start, end):
    with nlp.select_pipes(disable=["medspacy_target_matcher", "medspacy_context"]):
        doc = nlp(text)
    doc.ents = [doc.char_span(start, end, "CONDITION", alignment_mode="expand")]
    (entity,) = nlp.get_pipe("medspacy_context")(doc).ents
    return entity._.is_negated, entity._.is_historical, entity._.is_hypothetical


def main():
    logger.remove()
    job, nlp = json.load(sys.stdin), medspacy.load()
    given = [attributes(nlp, *mention) for mention in job["mentions"]]
    bare = seconds_for(nlp, job["notes"])
    nlp.get_pipe("medspacy_target_matcher").add([TargetRule(name, "CONDITION") for name in job["names"]])
    found = [[(entity.start_char, entity.end_char) for entity in nlp(text).ents] for text in job["reports"]]
    print(json.dumps({"given": given, "found": found, "seconds": seconds_for(nlp, job["notes"]), "bare": bare}))


def seconds_for(nlp, notes):
    start = time.process_time()
    for _ in nlp.pipe(notes):
        pass
    return time.process_time() - start


if __name__ == "__main__":
    main()
