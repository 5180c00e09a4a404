import shutil
import subprocess

import pytest

from sampler.study.report.outputs import write_report
from tests.study.results import results_of

pytestmark = pytest.mark.filterwarnings("ignore:Glyph")  # the figures' font lacks Chinese
SCORES = {"si": {5: [0.5] * 8}, "Zoë_α": {5: [0.75] * 8}, "[東&ą]": {5: [-0.25] * 8}}  # noqa: RUF001


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_report(results_of(SCORES, [f"g%{i}" for i in range(9)], task="täsk"), folder)
    return folder / "tables"


def test_the_best_is_bold_and_differences_from_the_reference_are_marked(tables):
    text = (tables / "täsk_m_samplers_by_datasets.tex").read_text(encoding="ascii")
    assert r"Zo\"{e}\_$\alpha$ & \textbf{0.750}\rlap{\textsuperscript{{*}}} &" in text
    assert r"& $-$0.250\rlap{\textsuperscript{\dag{}}} &" in text and "si & 0.500 &" in text
    assert text.count(r"\textbf") == 9 and text.count(r"\begin{table}") == 2
    assert "significantly better than that of si" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_table_compiles(tables, tmp_path):
    body = "\n".join(path.read_text(encoding="ascii") for path in tables.glob("*.tex"))
    (tmp_path / "all.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
        f"\n{body}\\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=60, check=False)
    assert done.returncode == 0, done.stdout[-1000:]
