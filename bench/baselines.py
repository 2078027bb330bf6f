"""aislewise and the usual tools, trained on the same titles. Each cell is exact match, then CPU seconds of training.

It also checks our hierarchical precision, recall and F1 against HiClass's.

Usage: python bench/baselines.py DATA_FOLDER
"""

import csv
import math
import re
from collections.abc import Callable

import fasttext
import hiclass
import hiclass.metrics
import numpy
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import sets
from sets import Row

Predict = Callable[[list[str]], list[str]]
QUALITIES = {
    "gumtree": "compact",
    "myntra": "compact",
    "instacart": "compact",
    "mwpd-gpc": "compact",
    "mercadona": "best",
}


def tfidf() -> TfidfVectorizer:
    return TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)


def by_level(paths: list[str]) -> list[list[str]]:
    """Each path as the ids of its categories, padded as HiClass wants them. A category's id is its own path."""
    names = [path.split(" > ") for path in paths]
    depth = max(map(len, names))
    return [[" > ".join(path[: level + 1]) if level < len(path) else "" for level in range(depth)] for path in names]


def svm(titles: list[str], paths: list[str]) -> Predict:
    model = make_pipeline(tfidf(), LinearSVC(random_state=0)).fit(titles, paths)
    return lambda titles: list(model.predict(titles))


def svm_per_parent(titles: list[str], paths: list[str]) -> Predict:
    classifier = hiclass.LocalClassifierPerParentNode(local_classifier=LinearSVC(random_state=0))
    model = make_pipeline(tfidf(), classifier).fit(titles, by_level(paths))
    return lambda titles: [max(levels, key=len) for levels in model.predict(titles)]


def fast_text(titles: list[str], paths: list[str]) -> Predict:
    def words(title: str) -> str:
        return " ".join(re.findall(r"\w+", title.lower()))

    labels = sorted(set(paths))
    lines = [f"__label__{labels.index(path)} {words(title)}\n" for title, path in zip(titles, paths, strict=True)]
    file = sets.SCRATCH / "fasttext.txt"
    file.write_text("".join(lines), encoding="utf-8")
    settings = {"epoch": 50, "lr": 1.0, "wordNgrams": 2, "minn": 3, "maxn": 5, "bucket": 500_000}
    model = fasttext.train_supervised(str(file), thread=2, verbose=0, **settings)
    return lambda titles: [labels[int(best[0][9:])] for best in model.predict([words(title) for title in titles])[0]]


def check_hierarchical_scores(test: list[Row]) -> None:
    output = sets.SCRATCH / "classified.csv"
    sets.run("classify", sets.write(test), "--model", sets.SCRATCH / "model", "-o", output)
    with output.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    both = numpy.array(by_level([row[key] for key in ["category", "suggested_category"] for row in rows]))
    ours = sets.scores(test)
    for name in ["precision", "recall", "f1"]:
        theirs = getattr(hiclass.metrics, name)(both[: len(rows)], both[len(rows) :])
        if not math.isclose(ours[f"hierarchical_{name}"], theirs):
            raise SystemExit(f"hierarchical {name}: {ours[f'hierarchical_{name}']} here, and {theirs} in HiClass")


def main() -> None:
    sets.show_header("Set", "aislewise", "TF-IDF + SVM", "HiClass, SVM per parent", "fastText")
    for name, quality in QUALITIES.items():
        rows, test = (sets.without("photo", sets.read(name, part)) for part in ["train", "test"])
        start = sets.cpu_seconds()
        sets.train(name, rows, "--quality", quality)
        took = sets.cpu_seconds() - start
        cells = [f"{100 * sets.scores(test)['exact_match']:.1f} in {took:.0f} s"]
        check_hierarchical_scores(test)
        rows = sets.shuffled(rows)
        for tool in [svm, svm_per_parent, fast_text]:
            start = sets.cpu_seconds()
            predict = tool([row["title"] for row in rows], [row["category"] for row in rows])
            took = sets.cpu_seconds() - start
            paths = predict([row["title"] for row in test])
            right = sum(path == row["category"] for path, row in zip(paths, test, strict=True))
            cells.append(f"{100 * right / len(test):.1f} in {took:.0f} s")
        sets.show([name, *cells])


if __name__ == "__main__":
    main()
