"""tidy.py CLANG_TIDY BUILD_FOLDER SOURCE... runs clang-tidy on each source, in the batches of a unity build.

A batch is linted as one text and not as a list of #includes, because some checks look only at the main file: those
for unused constants and using-declarations, for example. Findings are shown at their places in the real files.
"""
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PRELUDE = Path(__file__).resolve().with_name("lint_prelude.h")
GCC_ONLY = ["-Wno-subobject-linkage"]


class Unit:
    """What one compile command reads: a source, or a batch of them."""

    def __init__(self, entry: dict[str, str]) -> None:
        self.directory = entry["directory"]
        self.file = Path(entry["file"])
        self.options = [word for word in shlex.split(entry["command"]) if word not in (entry["file"], *GCC_ONLY)]
        batch = self.file.parent.name == "Unity"
        names = re.findall(r'^#include "(.+)"', self.file.read_text(), re.MULTILINE) if batch else [entry["file"]]
        self.sources = [Path(name).resolve() for name in names]
        self.starts: list[tuple[int, Path]] = []  # For each source in a joined file, the number of lines before it.

    def join(self, file: Path) -> None:
        text = ""
        for source in self.sources:
            self.starts.append((text.count("\n"), source))
            text += source.read_text() + "\n"
        file.write_text(text)
        self.file = file
        self.options += [f"-iquote{folder}" for folder in sorted({source.parent for source in self.sources})]

    def entry(self) -> dict[str, object]:
        return {"directory": self.directory, "file": str(self.file), "arguments": [*self.options, str(self.file)]}

    def relocate(self, output: str) -> str:
        def place(match: re.Match[str]) -> str:
            line = int(match[1])
            start, source = max(pair for pair in self.starts if pair[0] < line)
            return f"{source}:{line - start}"

        if not self.starts:
            return output
        output = re.sub(r"^ *\d+ \|", "      |", output, flags=re.MULTILINE)  # The margin counts the joined lines.
        return re.sub(re.escape(str(self.file)) + r":(\d+)", place, output)


def units_for(sources: set[Path], build: Path, work: Path) -> list[Unit]:
    """Units that hold all of the sources between them."""
    left = set(sources)
    units: list[Unit] = []
    for unit in map(Unit, json.loads((build / "compile_commands.json").read_text())):
        if sources.isdisjoint(unit.sources):
            continue
        left.difference_update(unit.sources)
        if len(unit.sources) > 1:
            unit.join(work / f"batch_{len(units)}{unit.sources[0].suffix}")
        else:
            unit.file = unit.sources[0]
        units.append(unit)
    if left:
        sys.exit(f"No target compiles {', '.join(map(str, sorted(left)))}. Add each to a CMakeLists.txt.")
    return units


def main(tidy: str, build_folder: str, *sources: str) -> int:
    build = Path(build_folder).resolve()
    work = build / "lint"
    work.mkdir(exist_ok=True)
    units = units_for({Path(source).resolve() for source in sources}, build, work)
    (work / "compile_commands.json").write_text(json.dumps([unit.entry() for unit in units]))

    def check(unit: Unit) -> bool:
        result = subprocess.run([tidy, "-p", work, "--quiet", f"--extra-arg=-include{PRELUDE}", unit.file],
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
        output = re.sub(r".*( generated\.$|Processing file).*\n", "", result.stdout, flags=re.MULTILINE)
        print(unit.relocate(output), end="", flush=True)
        return result.returncode == 0

    # One run covers all of a file's commands. The largest go first, so that the cores finish together.
    runs = sorted({unit.file: unit for unit in units}.values(), key=lambda unit: -unit.file.stat().st_size)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(check, runs))) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
