"""A note as a bag of concepts."""

from satwidget.clinical import annotate
from satwidget.clinical.scheme import SOMEBODY_ELSE


def bag_of(text: str) -> list[tuple[str, str]]:
    """The code and the name of each condition that is not negated. Somebody else's is a concept of its own."""
    bag = []
    for mention in annotate(text):
        if mention.existence == "yes":
            whose = SOMEBODY_ELSE if mention.experiencer == "other" else ""
            bag.append((((mention.concept or mention.name) + whose).upper(), mention.name + whose))
    return bag
