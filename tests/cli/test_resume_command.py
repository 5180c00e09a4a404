import pytest

from sampler.cli.job import _resuming


@pytest.mark.parametrize(
    ("platform", "arguments", "folder", "expected"),
    [
        ("win32", [r"output_dir=C:\out", "size=[1,2]"], "", r'output_dir=C:\out "size=[1,2]"'),
        ("win32", ["a=b&c"], r"C:\my runs\1", '"output_dir=\'C:\\my runs\\1\'" "a=b&c"'),
        ("win32", ["output_dir=a b\\", 'c="d"'], "", r'"output_dir=a b\\" "c=""d"""'),
        ("linux", ["size=[1,2]"], "my runs", "'output_dir=\"my runs\"' 'size=[1,2]'"),
    ],
)
def test_the_command_is_quoted_for_the_shell(platform, arguments, folder, expected, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", platform)
        command = _resuming(arguments, folder)
    assert command == f"sampler run {expected}"
