"""The licence notices of all that is built into Feelbench's programs."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

NOTICE_NAME = re.compile(r"licen[cs]e|copying|copyright|notice|^[ou]fl", re.IGNORECASE)
CODE_ENDINGS = {".rs", ".c", ".h", ".toml", ".py", ".sh", ".yml"}
UNBUILT_FOLDERS = {"tests", "test", "examples", "benches", ".github"}
# How each licence's text begins where it names no owner, so that it serves a crate that brings none.
COMMON_OPENINGS = {"Apache-2.0": "Apache License", "MIT": "Permission is hereby granted", "BSL-1.0": "Boost"}


@dataclass(frozen=True)
class Crate:
    name: str
    version: str
    # An SPDX expression, such as "MIT OR Apache-2.0".
    terms: str
    authors: list[str]
    source_url: str
    folder: Path

    @staticmethod
    def from_metadata(package: dict[str, Any]) -> "Crate":
        return Crate(
            name=package["name"],
            version=package["version"],
            terms=package["license"] or "see its text",
            authors=package["authors"],
            source_url=package["repository"] or "",
            folder=Path(package["manifest_path"]).parent,
        )

    def texts(self) -> list[str]:
        """Its own licence files, and those of the fonts and the libraries that it holds."""
        files = [file for file in sorted(self.folder.rglob("*")) if is_notice(file.relative_to(self.folder))]
        return [read(file) for file in files if file.is_file()]


def is_notice(path: Path) -> bool:
    if path.suffix in CODE_ENDINGS or UNBUILT_FOLDERS.intersection(path.parts):
        return False
    is_beside_a_font = "fonts" in path.parts and path.suffix == ".txt"
    return is_beside_a_font or any(NOTICE_NAME.search(part) for part in path.parts)


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace").strip()


def common_text(terms: str, texts: list[str]) -> list[str]:
    """The text of a licence among `terms`, if one of `texts` is that and names no owner."""
    openings = [opening for licence, opening in COMMON_OPENINGS.items() if licence in terms]
    return [text for opening in openings for text in texts if text.startswith(opening)][:1]


def notices_text(crates: list[Crate], runtimes: dict[str, Path]) -> str:
    """A list of the crates and the runtimes, and then each of their texts once."""
    own_texts = [(crate, crate.texts()) for crate in sorted(crates, key=lambda crate: crate.name)]
    known = [text for _, texts in own_texts for text in texts]
    entries = [("Rust's standard library: MIT OR Apache-2.0", common_text("Apache-2.0", known))]
    entries += [(title, [read(file)]) for title, file in runtimes.items()]
    for crate, texts in own_texts:
        # A package of fonts may bring only the fonts' licences.
        texts = texts if any(map(NOTICE_NAME.search, top_names(crate))) else texts + common_text(crate.terms, known)
        if not texts:
            raise SystemExit(f"{crate.name} has no licence file, and no text is known for {crate.terms}")
        lines = [f"{crate.name} {crate.version}: {crate.terms}", ", ".join(crate.authors), crate.source_url]
        entries.append(("\n    ".join(filter(None, lines)), texts))

    numbers: dict[str, int] = {}
    parts = ["Feelbench is built with the software and the fonts below. Each keeps its own licence."]
    for heading, texts in entries:
        cited = [f"[{numbers.setdefault(text, len(numbers) + 1)}]" for text in texts]
        parts.append(f"{heading}\n    Texts: {' '.join(cited)}")
    parts += [f"{'=' * 20} [{number}] {'=' * 20}\n\n{text}" for text, number in numbers.items()]
    return "\n\n".join(parts) + "\n"


def top_names(crate: Crate) -> list[str]:
    return [path.name for path in crate.folder.iterdir()]
