from importlib.metadata import version

import pytest

from pxml_ray.cli import main


def test_the_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"pxml-ray {version('pxml-ray')}\n"


def test_an_error_shows_no_password_and_cannot_steer_the_terminal(capsys):
    with pytest.raises(SystemExit, match="1"):
        main(["reproduce", "unknown://me:secret@nowhere/\x1b[2J.yaml", "folder"])
    message = capsys.readouterr().err
    assert "//***@nowhere/\\x1b[2J.yaml" in message
    assert "secret" not in message
