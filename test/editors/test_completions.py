"""Tab in real shells, which load the scripts from an installed prefix."""

import os

import pytest
from support import BUILD, Terminal, run

SHELLS = {
    "bash": (["bash", "--norc"], ". /usr/share/bash-completion/bash_completion"),
    "zsh": (["zsh", "-f"], "fpath+=($PREFIX/share/zsh/site-functions); autoload compinit; compinit -u -D"),
    # Its grey suggestions would look like completions.
    "fish": (["fish", "--private"], "set fish_autosuggestion_enabled 0"),
}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BUILD, "--prefix", folder)
    return folder


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_flags_values_and_files(shell, prefix, tmp_path):
    (tmp_path / "stage_0001.ir").touch()
    command, preparation = SHELLS[shell]
    environment = {
        "HOME": str(tmp_path),
        "PREFIX": str(prefix),
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "XDG_DATA_DIRS": f"{prefix}/share",
    }
    # Without this folder, fish starts reading every manual page in the background.
    (tmp_path / ".local/share/fish/generated_completions").mkdir(parents=True)
    with Terminal(tmp_path, command, environment) as terminal:
        terminal.type(f"{preparation}; echo RE''ADY\r")
        terminal.expect("^READY")
        for typed, completed in [
            ("defin", "definition"),
            ("definition sta", "definition stage_0001.ir"),
            ("setup helix --dry", "setup helix --dry-run"),
            ("hello --color al", "hello --color always"),
            ("setup h", "setup helix"),
            ("render hello --base sta", "render hello --base stage_0001.ir"),
        ]:
            terminal.type(f"\x15irnav {typed}\t")
            terminal.expect(f"irnav {completed}$")
