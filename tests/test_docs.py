"""The manual's examples run as written, and the public names are documented."""

import inspect
import re
import shlex
import shutil
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pytest

from sampler.cli.main import main

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in (*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")))
    if re.search(r"^```(python|sh)$", page.read_text(encoding="utf-8"), re.MULTILINE)
]
MODULES = ["", ".parts", ".samplers", ".tasks", ".streams", ".testing", ".sources.web"]
PUBLIC = {
    f"sampler{module}.{name}": getattr(import_module(f"sampler{module}"), name)
    for module in MODULES
    for name in import_module(f"sampler{module}").__all__
    if name != "Scorer"  # an alias for a type has no docstring
}
#: Users never call the constructors of these.
RETURNED = {"AttributedGraph", "Results", "Sample", "Chooser", "Explorer"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_runs_as_written(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "datasets" / "example", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    text, script = page.read_text(encoding="utf-8"), ModuleType("guide")
    monkeypatch.setitem(sys.modules, "guide", script)
    monkeypatch.delitem(sys.modules, "mine", raising=False)
    shown, ran = [], False
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if saved := re.search(r"[Ss]ave\s+this\s+as\s+`(.+)`:\s+$", text[: block.start()]):
            Path(saved[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(saved[1]).write_text(code, encoding="utf-8")
            script.__file__ = str(Path(saved[1]).resolve())
        if language == "python":
            exec(compile(code, vars(script).get("__file__", page.name), "exec"), vars(script))
        elif language == "sh":
            for command in re.findall(r"^sampler (.*)", code.replace("\\\n", ""), re.MULTILINE):
                assert main(shlex.split(command, comments=True)) == 0, command
        elif language == "text" and ran:
            shown += code.splitlines()
        ran = language in ("python", "sh")
    printed = {" ".join(line.split()) for line in capsys.readouterr().out.splitlines()}
    assert [line for line in shown if " ".join(line.split()) not in printed] == []


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_parameters_a_result_and_an_example(name):
    public = PUBLIC[name]
    assert ">>>" in public.__doc__
    methods = vars(public).items() if inspect.isclass(public) else ()
    own = [getattr(public, key) for key, each in methods if key[0] != "_" and _is_documented(each)]
    for each in (public, *own):
        if inspect.isclass(each) and (issubclass(each, Exception) or each.__name__ in RETURNED):
            continue
        signature, text = inspect.signature(each), inspect.getdoc(each)
        for parameter in signature.parameters.keys() - {"self"}:
            assert parameter[0] == "_" or re.search(rf"\b{parameter}\b", text), (each, parameter)
        if inspect.isfunction(each) and signature.return_annotation is not None:
            assert re.search(r"^(Returns|Yields)\n-", text, re.MULTILINE), each


def _is_documented(member):
    function = getattr(member, "__func__", member)
    return inspect.isfunction(function) and function.__doc__


def test_the_api_reference_lists_every_public_name():
    pages = "".join(page.read_text() for page in ROOT.glob("docs/api/*.rst"))
    listed = set(re.findall(r":: (\S+)", pages))
    found = [each for name, each in PUBLIC.items() if {name, name.rpartition(".")[0]} & listed]
    assert [name for name, each in PUBLIC.items() if each not in found] == []
