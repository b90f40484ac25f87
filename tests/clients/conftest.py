"""Installs each client as its users would, and gives the command that plays its match."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CLIENTS = Path(__file__).parents[2] / "clients"
MATCH = Path(__file__).with_name("match")
ENV = os.environ | {
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
}


def program(name):
    if not (path := shutil.which(name)):
        assert name not in os.environ.get("AGL_TEST_PROGRAMS", "").split(), f"{name} is missing"
        pytest.skip(f"{name} is not installed")
    return path


def run(folder, *command, **env):
    done = subprocess.run(
        command, cwd=folder, env=ENV | env, capture_output=True, text=True, timeout=600, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "SCRIPT ERROR" not in done.stderr, done.stderr
    return done.stdout


@pytest.fixture(scope="package")
def js(tmp_path_factory):
    npm, source, game = (
        program("npm"),
        tmp_path_factory.mktemp("js"),
        tmp_path_factory.mktemp("game"),
    )
    ignored = shutil.ignore_patterns("node_modules", "build")
    shutil.copytree(CLIENTS / "js", source, ignore=ignored, dirs_exist_ok=True)
    run(source, npm, "install", "--no-audit")
    run(source, npm, "pack", "--pack-destination", game)
    (game / "package.json").write_text('{"type": "module"}')
    run(game, npm, "install", "--no-audit", *game.glob("*.tgz"))
    shutil.copy(MATCH / "match.ts", game)
    strict = ["--strict", "--module", "nodenext", "--target", "es2022"]
    run(game, source / "node_modules" / ".bin" / "tsc", *strict, "match.ts")
    return [program("node"), game / "match.js"]


@pytest.fixture(scope="package")
def csharp(tmp_path_factory):
    dotnet, folder = program("dotnet"), tmp_path_factory.mktemp("csharp")
    shutil.copytree(CLIENTS / "csharp", folder / "Agl", ignore=shutil.ignore_patterns("bin", "obj"))
    shutil.copytree(MATCH, folder / "Match")
    # The empty source shows that it needs no package.
    options = ["--source", folder, "--output", "out", "--disable-build-servers"]
    run(folder, dotnet, "build", "Match/Match.csproj", *options)
    return [dotnet, folder / "out" / "Match.dll"]


@pytest.fixture(scope="package")
def godot(tmp_path_factory):
    command, folder = program("godot"), tmp_path_factory.mktemp("godot")
    shutil.copytree(CLIENTS / "godot" / "addons", folder / "addons")
    shutil.copy(MATCH / "match.gd", folder)
    (folder / "project.godot").write_text("config_version=5\n")
    return [command, "--headless", "--path", folder, "--script", "match.gd"]
