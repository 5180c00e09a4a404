"""Put the pictures and tables of a finished `experiment=benchmark` into the manual.

python experiments/pictures.py OUTPUT_DIR
"""

import re
import shutil
import sys
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"


def main(folder: Path) -> None:
    """A page asks for `img/NAME_scores.png`, or has a table between two comments that name it."""
    for page in DOCS.glob("*.md"):
        text = page.read_text(encoding="utf-8")
        for name in re.findall(r"\(img/(\w+_scores\.png)\)", text):
            shutil.copyfile(folder / "figures" / name, DOCS / "img" / name)
        for name in re.findall(r"<!-- (tables/\w+\.md) -->", text):
            table = (folder / name).read_text(encoding="utf-8").strip()
            before, mark, rest = text.partition(f"<!-- {name} -->")
            text = f"{before}{mark}\n\n{table}\n\n{rest[rest.index('<!-- end -->') :]}"
        page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
