import csv
import io


def records(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()
