"""The ranker of Landschaft et al. (2025): n-grams, cut down by mRMR, in a linear support vector machine."""

import json
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.svm import LinearSVC

from satwidget._checks import as_labels, as_texts
from satwidget._files import PathName, as_path, draft_of
from satwidget._labelled import LabelledNotes
from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.ranking.ngrams import Ngrams
from satwidget.ranking.selection import mrmr

FORMAT = "satwidget ranker 1"
MOST_CANDIDATES = 100_000
LONGEST_RUN = 5
LARGEST_FILE = 50_000_000
#: A term must be in this many notes. That also keeps most names and numbers out of a saved ranker.
FEWEST_NOTES = 3


class SvmRanker(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The saturation paper's ranker: a linear support vector machine on words and runs of words.

    A note's score is the sum of the weights of the terms that it has, plus a constant. The terms are chosen by `mrmr`
    among the 100,000 commonest that are in three notes or more. It is a scikit-learn classifier, and `Review` takes
    a trained one as its `ranker`.

    Parameters
    ----------
    features : int, default 500
        How many terms to keep.
    ngrams : int, default 2
        The most words in a term, from 1 to 5.
    C : float, default 0.01
        The SVM's cost of a mistake. A smaller one regularises more. The two classes weigh the same in all.

    Attributes
    ----------
    terms_ : list of str
        After `fit`, the terms that were kept. They come from your notes, and may include a name.
    weights_ : ndarray of float
        After `fit`, each term's weight.
    intercept_ : float
        After `fit`, the score of a note that has none of the terms.

    References
    ----------
    Landschaft et al., "Predicting Annotation Yield in Artificial Intelligence-Ranked Electronic Health Record Cohorts"
    (2025).

    Examples
    --------
    >>> import satwidget as sw
    >>> texts = ["a long seizure", "seizure at home", "ear pain at home", "a long cough"] * 5
    >>> ranker = sw.ranking.SvmRanker().fit(texts, [1, 1, 0, 0] * 5)
    >>> ranker.predict(["another seizure", "pain in the ear"]).tolist()
    [1, 0]
    >>> ranker.top_terms(1)["for", "term"].tolist()
    ['seizure']
    """

    def __init__(self, features: int = 500, ngrams: int = 2, C: float = 0.01) -> None:
        self.features = features
        self.ngrams = ngrams
        self.C = C

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    @progress("Fitting the ranker")
    def fit(self, notes: Any, labels: ArrayLike | None = None) -> Self:
        """Train the ranker on a review, or on texts with their labels.

        Parameters
        ----------
        notes : Review, or list or Series of str
            A review, of which only the notes that a person labelled there are used. Or the texts.
        labels : array-like of 0 and 1, optional
            Each text's label, with at least one of each kind. By default they come from the review.

        Returns
        -------
        SvmRanker
            This ranker, trained.
        """
        texts, positive, _ = _training_set(notes, labels, None)
        if (
            not all(isinstance(count, Integral) and count > 0 for count in (self.features, self.ngrams))
            or self.ngrams > LONGEST_RUN
        ):
            raise SatwidgetError(f"features must be a whole number above 0, and ngrams one from 1 to {LONGEST_RUN}.")
        candidates = Ngrams.commonest(texts, self.ngrams, min(FEWEST_NOTES, len(texts) // 2), MOST_CANDIDATES)
        if not candidates.terms:
            raise SatwidgetError("These notes have no words in common to learn from. Check that they have text.")
        present = sparse.vstack(list(candidates.blocks(texts)), format="csr")
        chosen = mrmr(present, positive, self.features)
        svm = LinearSVC(C=self.C, class_weight="balanced", random_state=0).fit(present[:, chosen], positive)
        return self._set_fitted([candidates.terms[column] for column in chosen], svm.coef_[0], svm.intercept_[0])

    @progress("Scoring notes")
    def decision_function(self, texts: Iterable[str | None]) -> NDArray[np.float64]:
        """Score texts.

        Parameters
        ----------
        texts : iterable of str
            The notes. A missing one counts as empty.

        Returns
        -------
        ndarray of float
            A score for each. Higher means more likely positive.
        """
        blocks = Ngrams(self._terms()).blocks(texts if iter(texts) is texts else as_texts(texts))
        return np.asarray(np.concatenate([[], *(block @ self.weights_ for block in blocks)]) + self.intercept_)

    def predict(self, texts: Iterable[str | None]) -> NDArray[np.int64]:
        """Classify texts.

        Parameters
        ----------
        texts : iterable of str
            The notes.

        Returns
        -------
        ndarray of int
            1 for each text whose score is above 0, and 0 for the others.
        """
        return (self.decision_function(texts) > 0).astype(np.int64)

    def top_terms(self, count: int = 20) -> pd.DataFrame:
        """List the terms that weigh most for a positive, beside those that weigh most against.

        Parameters
        ----------
        count : int, default 20
            The most terms on each side.

        Returns
        -------
        pandas.DataFrame
            The columns `term` and `weight`, under "for" and again under "against", with the strongest first.
        """
        weights = pd.Series(index=pd.Index(self._terms(), name="term"), data=self.weights_, name="weight")
        sides = {"for": weights[weights > 0].nlargest(count), "against": weights[weights < 0].nsmallest(count)}
        return pd.concat({side: terms.reset_index() for side, terms in sides.items()}, axis="columns")

    @progress("Evaluating")
    def evaluate(
        self,
        notes: Any,
        labels: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        folds: int = 5,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Cross-validate a ranker with these settings. This one is left as it is.

        The notes of one patient or group are never on both sides of a split. On a review, the figures cover only the
        notes that were read, which are the hard ones.

        Parameters
        ----------
        notes : Review, or list or Series of str
            A review or the texts, as in `fit`.
        labels : array-like of 0 and 1, optional
            Each text's label. By default they come from the review.
        groups : array-like, optional
            A value for each note, which is equal for those that must stay together. By default a review's patients
            and groups stay together, and each plain text stands alone.
        folds : int, default 5
            The number of folds. There must be at least as many positive groups, and as many negative ones.
        seed : int, default 0
            The seed of the split.

        Returns
        -------
        pandas.DataFrame
            A row for each fold: its held-out `notes`, how many are `positive`, and their `auc` and
            `average_precision`. The last two are missing for a fold that has only one class.
        """
        texts, positive, together = _training_set(notes, labels, groups)
        if not isinstance(folds, Integral) or not 2 <= folds <= min(
            len(set(together[side])) for side in (positive, ~positive)
        ):
            raise SatwidgetError("folds must be at least 2, and each needs a positive and a negative patient or group.")
        rows = []
        for train, test in StratifiedGroupKFold(folds, shuffle=True, random_state=seed).split(
            texts, positive, together
        ):
            fitted = clone(self).fit([texts[row] for row in train], positive[train])
            scores, truth = fitted.decision_function([texts[row] for row in test]), positive[test]
            row = {"notes": len(test), "positive": truth.sum()}
            if truth.any() and not truth.all():
                row |= {
                    "auc": roc_auc_score(truth, scores),
                    "average_precision": average_precision_score(truth, scores),
                }
            rows.append(row)
        return pd.DataFrame(rows, index=pd.RangeIndex(1, folds + 1, name="fold"))

    def to_dict(self) -> dict[str, Any]:
        """Give the trained ranker as plain data.

        Returns
        -------
        dict
            Its `format`, `settings`, `terms`, `weights` and `intercept`, ready for JSON.
        """
        learnt = {"terms": self._terms(), "weights": self.weights_.tolist(), "intercept": self.intercept_}
        return {"format": FORMAT, "settings": self.get_params(), **learnt}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "SvmRanker":
        """Make a trained ranker from plain data. Unlike `load`, this does not check the data.

        Parameters
        ----------
        stored : dict
            What `to_dict` gave.

        Returns
        -------
        SvmRanker
            The trained ranker.
        """
        return cls(**stored["settings"])._set_fitted(stored["terms"], stored["weights"], stored["intercept"])

    def save(self, path: PathName) -> None:
        """Write the trained ranker as plain JSON, for `load` or for `Review(ranker=...)`.

        The terms come from your notes and may include a name, so read them before you share the file.

        Parameters
        ----------
        path : str or Path
            A name that ends in ".json". A file that is there is replaced only if it is a saved ranker.
        """
        file = as_path(path, "The ranker's file")
        if file.suffix.lower() != ".json":
            raise SatwidgetError("A ranker is saved as JSON. End the name in .json.")
        if file.exists():
            load(file)  # Only another ranker may be replaced.
        with draft_of(file, replace=True) as draft:
            draft.write_text(json.dumps(self.to_dict(), indent=1, ensure_ascii=False), encoding="utf-8")

    def _terms(self) -> list[str]:
        if not hasattr(self, "terms_"):
            raise SatwidgetError("This ranker has not been trained. Call its fit with a review first.")
        return self.terms_

    def _set_fitted(self, terms: list[str], weights: ArrayLike, intercept: float) -> Self:
        self.terms_: list[str] = list(terms)
        self.weights_, self.intercept_ = np.asarray(weights, dtype=np.float64), float(intercept)
        self.classes_ = np.array([0, 1])
        return self


def load(path: PathName) -> SvmRanker:
    """Read a ranker that `SvmRanker.save` wrote. The file is plain JSON, and nothing in it is run.

    Parameters
    ----------
    path : str or Path
        The ranker's file.

    Returns
    -------
    SvmRanker
        The trained ranker.

    Examples
    --------
    >>> import satwidget as sw
    >>> texts = ["a long seizure", "seizure at home", "ear pain at home", "a long cough"] * 5
    >>> sw.ranking.SvmRanker().fit(texts, [1, 1, 0, 0] * 5).save("seizures.json")
    >>> sw.ranking.load("seizures.json").predict(["another seizure"]).tolist()
    [1]
    """
    file = as_path(path, "The ranker's file")
    try:
        with file.open("rb") as opened:
            stored = json.loads(opened.read(LARGEST_FILE))
        ranker = SvmRanker.from_dict(stored)
        sound = stored["format"] == FORMAT and ranker.weights_.shape == (len(ranker.terms_),)
        if (
            sound
            and np.isfinite(ranker.weights_.sum() + ranker.intercept_)
            and all(0 < len(term.split()) <= LONGEST_RUN for term in ranker.terms_)
        ):
            return ranker
    except OSError:
        raise SatwidgetError(f"{file.name} cannot be read. Check the path of the ranker.") from None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        pass
    raise SatwidgetError(f"{file.name} is not a ranker that this satwidget has saved. Choose another file.")


def _training_set(
    notes: Any, labels: ArrayLike | None, groups: ArrayLike | None
) -> tuple[list[str], NDArray[np.bool_], NDArray[np.intp]]:
    """Texts, labels, and a number that is the same for notes that belong together."""
    keys: list[Any] = [] if groups is None else [np.asarray(groups)]
    if labels is None:
        if not isinstance(notes, LabelledNotes):
            raise SatwidgetError("Pass a review, such as satwidget.Review(path), or texts together with their labels.")
        frame = notes.manual_labels()
        notes, labels, keys = frame["text"], frame["positive"], keys or [frame["patient"], frame["group"]]
    texts, positive = as_texts(notes), as_labels(labels)
    if any(len(part) != len(texts) for part in (positive, *keys)) or positive.all() or not positive.any():
        raise SatwidgetError("A ranker needs a label for each text, with at least one positive and one negative.")
    links = sparse.eye_array(len(texts), format="csr")
    for key in keys:
        first = (
            pd.Series(np.arange(len(texts)))
            .groupby(np.asarray(key, dtype=object), sort=False)
            .transform("first")
            .dropna()
        )
        links += sparse.coo_array((np.ones(len(first)), (first.index, first.astype(int))), links.shape)
    return texts, positive, connected_components(links, directed=False)[1]
