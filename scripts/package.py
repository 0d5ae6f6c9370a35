#!/usr/bin/env python3
"""Builds Feelbench and packs it into archives that need no Rust."""

import argparse
import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from notices import Crate, notices_text

REPOSITORY = Path(__file__).resolve().parent.parent
WINDOWS_FROM_LINUX = "x86_64-pc-windows-gnu"
# What Git knows of these is packed. tests/manual.rs keeps the manual's links within them.
SHIPPED = ["README.md", "CHANGELOG.md", "docs", "examples", "presets", "clients", ":!examples/screenshot.rs"]
# MinGW links its own start-up code into a program.
MINGW_NOTICE = Path("/usr/share/doc/mingw-w64-common/copyright")


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=REPOSITORY, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


@dataclass(frozen=True)
class Target:
    """A system to build for, by the name that Rust gives it."""

    triple: str

    @staticmethod
    def host() -> "Target":
        return Target(output_of("rustc", "--print", "host-tuple").strip())

    @property
    def system(self) -> str:
        if "windows" in self.triple:
            return "windows"
        return "macos" if "darwin" in self.triple else "linux"

    def archive_name(self, version: str) -> str:
        return f"feelbench-{version}-{self.system}-{self.triple.split('-')[0]}"

    def programs(self) -> dict[str, str]:
        """Each program's place in the archive, by its name in Cargo."""
        if self.system == "windows":
            # The one that would open a console is out of the way of a double-click.
            return {"feelbench-editor": "feelbench-editor.exe", "feelbench": "bin/feelbench.exe"}
        return {"feelbench": "feelbench"}


def build(target: Target) -> dict[str, Path]:
    """Builds a target's programs, and returns their files by their names in Cargo."""
    is_host = target == Target.host()
    command = ["cargo", "build"] if is_host else [".ci/cross-cargo", target.triple, "build"]
    command += ["--release", "--locked", "--message-format", "json-render-diagnostics"]
    command += [f"--bin={name}" for name in target.programs()]
    if target.triple.endswith("msvc"):
        # Otherwise the user would have to install Visual C++'s runtime.
        command += ["--config", f'target.{target.triple}.rustflags=["-Ctarget-feature=+crt-static"]']
    messages = map(json.loads, output_of(*command).splitlines())
    return {told["target"]["name"]: Path(told["executable"]) for told in messages if told.get("executable")}


def linked_crates(target: Target) -> list[Crate]:
    """The crates that are in a target's programs, with Feelbench first."""
    tree = ["cargo", "tree", "--locked", "--edges", "normal,no-proc-macro", "--prefix", "none"]
    lines = output_of(*tree, "--target", target.triple).splitlines()
    linked = dict.fromkeys(" ".join(line.split()[:2]) for line in lines)
    metadata = ["cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", target.triple]
    crates = map(Crate.from_metadata, json.loads(output_of(*metadata))["packages"])
    by_title = {f"{crate.name} v{crate.version}": crate for crate in crates}
    return [by_title[title] for title in linked]


def copy(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, destination)


def package(target: Target, out: Path) -> str:
    """Makes a target's archive in a folder, and returns its path."""
    built = build(target)
    feelbench, *dependencies = linked_crates(target)
    name = target.archive_name(feelbench.version)
    runtimes = {"The MinGW-w64 runtime": MINGW_NOTICE} if target.triple == WINDOWS_FROM_LINUX else {}
    with tempfile.TemporaryDirectory() as staging:
        root = Path(staging, name)
        for program, place in target.programs().items():
            copy(built[program], root / place)
            # MSVC keeps the names of functions beside the program, and the report of a crash needs them.
            symbols = built[program].with_name(f"{program.replace('-', '_')}.pdb")
            if symbols.is_file():
                copy(symbols, (root / place).with_name(symbols.name))
        for file in filter(None, output_of("git", "ls-files", "-z", *SHIPPED).split("\0")):
            copy(REPOSITORY / file, root / file)
        (root / "THIRD-PARTY-NOTICES.txt").write_text(notices_text(dependencies, runtimes), encoding="utf-8")
        return shutil.make_archive(str(out / name), "zip" if target.system == "windows" else "gztar", staging, name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", type=Target, help="default: this system, and on Linux Windows too")
    parser.add_argument("--out", type=Path, default=REPOSITORY / "dist", help="the folder for the archives")
    arguments = parser.parse_args()
    host = Target.host()
    usual = [host, Target(WINDOWS_FROM_LINUX)] if host.system == "linux" else [host]
    for target in arguments.targets or usual:
        print(package(target, arguments.out.resolve()))


if __name__ == "__main__":
    main()
