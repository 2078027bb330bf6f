"""The TTC paper's table: each head and each decoding, for titles, photos and both, at `compact`.

Usage: python bench/heads.py DATA_FOLDER [SET ...]
"""

import sys

import sets

HEADS = ["ttc", "ttc-published", "flat", "dhc"]
ABLATIONS = ["dhc --ablation embedding-only", "dhc --ablation loss-only"]
LEFT_OUT = {"both": "", "title": "photo", "photo": "title"}


def main() -> None:
    apart_columns = ["Apart: exact", "consistent", "hierarchical F1"]
    sets.show_header("Set", "Inputs", "Head", *apart_columns, "Greedy", "Beam", "Whole: exact", "top 3")
    for name in sys.argv[2:] or ["gumtree", "myntra", "grocery"]:
        rows, test = sets.read(name, "train"), sets.read(name, "test")
        inputs = list(LEFT_OUT) if "title" in test[0] else ["photo"]
        table: dict[str, list[list[object]]] = {shown: [] for shown in inputs}
        for head in HEADS + (ABLATIONS if name == "gumtree" else []):
            sets.train(name, rows, "--head", *head.split())
            for shown in inputs if head in HEADS else ["both"]:
                apart, greedy, beam, whole = (
                    sets.scores(sets.without(LEFT_OUT[shown], test), "--decoding", decoding)
                    for decoding in ["levels", "greedy", "beam", "exact"]
                )
                figures = [apart[key] for key in ["exact_match", "consistency", "hierarchical_f1"]]
                figures += [scores["exact_match"] for scores in [greedy, beam, whole]] + [whole["top3"]]
                table[shown].append([name, shown, head.replace(" --ablation", ","), *figures])
        for shown in inputs:
            for row in table[shown]:
                sets.show(row)


if __name__ == "__main__":
    main()
