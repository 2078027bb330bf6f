"""Writes tests/reference/upstream.json: what the upstream tokenizers and encoders make of a few inputs.

Usage: python bench/write_reference.py
"""

import json

import upstream

LATIN = [
    "Solid OAK coffee Table",
    "iPhone 13 Pro Max 256GB - unlocked, w/ box!!",
    "Cafetera eléctrica PEQUEÑA, Größe 42, crème brûlée, São João",
    "Men's 32\" jeans (slim-fit) & belt; £15 o.n.o. \u2013 \u201clike new\u201d",
    "very long title about a bicycle " * 60,
    "x",
]
OTHER_SCRIPTS = ["Teddy bear 🧸 ❤️ new", "新品 炊飯器 5合 rice cooker", "Чайник электрический"]
PHOTO = "tests/photos/mug-squashed.png"


def rounded(encoder: str, item: str) -> list[float]:
    return [round(value, 5) for value in upstream.vectors(encoder, [item])[0].tolist()]


def main() -> None:
    # Large text's pruned vocabulary spells other scripts in bytes, so there its ids differ by design.
    texts = {"small_text": LATIN + OTHER_SCRIPTS, "large_text": LATIN}
    reference: dict[str, object] = {
        encoder: [
            {"text": text, "ids": upstream.token_ids(encoder, text), "vector": rounded(encoder, text)} for text in cases
        ]
        for encoder, cases in texts.items()
    }
    reference["photo"] = rounded("photo", str(upstream.ROOT / PHOTO))
    target = upstream.ROOT / "tests" / "reference" / "upstream.json"
    target.write_text(json.dumps(reference, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
