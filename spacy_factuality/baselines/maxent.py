"""The classifier of MaxEntVote. scikit-learn fits it; its weights are plain arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Model, NumpyOps

from ..results.labels import VERDICT_LABELS

Features = list[list[str]]


@registry.architectures("spacy-factuality.MaxEnt.v1")
def build_maxent(penalty: float = 1.0, min_count: int = 2) -> Model[Features, np.ndarray]:
    """From lists of features to the five labels' probabilities. `initialize(X, Y)` fits it, under an L2 `penalty`, on
    the features that `min_count` items have."""
    attrs = {"penalty": penalty, "min_count": min_count, "columns": {}}
    return Model("maxent", _forward, init=_fit, params={"W": None, "b": None}, attrs=attrs, ops=NumpyOps())


def _fit(model: Model, X: Features, Y: list[str]) -> None:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression

    if len(set(Y)) < 2:
        raise ValueError(f"MaxEnt needs gold with two labels or more, and found {sorted(set(Y))}. Add labelled texts.")
    counter = CountVectorizer(analyzer=list, binary=True, min_df=model.attrs["min_count"])
    fitted = LogisticRegression(C=1 / model.attrs["penalty"], max_iter=300).fit(counter.fit_transform(X), Y)
    weights: Any = np.zeros((len(counter.vocabulary_), len(VERDICT_LABELS)), np.float32)
    bias: Any = np.full(len(VERDICT_LABELS), -1e4, np.float32)
    seen = [VERDICT_LABELS.index(label) for label in fitted.classes_]
    bias[seen] = 0
    weighted = seen[-len(fitted.coef_) :]  # Of two classes, scikit-learn gives weights to the second alone.
    weights[:, weighted], bias[weighted] = fitted.coef_.T, fitted.intercept_
    model.attrs["columns"] = {feature: int(column) for feature, column in counter.vocabulary_.items()}
    model.set_param("W", weights)
    model.set_param("b", bias)


def _forward(model: Model, items: Features, is_train: bool) -> tuple[np.ndarray, Callable]:
    if not model.has_param("W"):
        raise ValueError("The MaxEnt model is untrained. Fit it with `spacy train` or nlp.initialize.")
    columns, weights = model.attrs["columns"], np.asarray(model.get_param("W"))
    sums: Any = [weights[sorted({columns[name] for name in item if name in columns})].sum(0) for item in items]
    return model.ops.softmax(np.array(sums) + model.get_param("b")), lambda gradient: []
