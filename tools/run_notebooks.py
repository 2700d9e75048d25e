"""Run notebooks from top to bottom, failing on any cell error or standard error."""

import argparse
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

MAX_BYTES = 5_000_000
CELL_SECONDS = 900  # the first cell may compile every dependency


class NotebookError(Exception):
    """A notebook ran, but is not fit to keep."""


def check_cell(cell: NotebookNode, cell_index: int, **_: object) -> None:
    """Stop at standard error, the only trace of a failed !command or unknown %magic."""
    text = "".join(out.text for out in cell.outputs if out.get("name") == "stderr")
    if text:
        raise NotebookError(f"cell {cell_index + 1}:\n{cell.source}\n\nwrote to standard error:\n{text}")


def run(path: Path) -> str:
    """Return the notebook with fresh outputs, and no timestamps to change from run to run."""
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        kernel_name="gonb",
        extra_arguments=["--raw_error"],  # compile errors as text, not HTML
        timeout=CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        on_cell_executed=check_cell,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    notebook.metadata.kernelspec = {"name": "gonb", "display_name": "Go (gonb)", "language": "go"}
    notebook.metadata.language_info.pop("version", None)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
    text: str = nbformat.writes(notebook) + "\n"
    if (size := len(text.encode())) > MAX_BYTES:
        raise NotebookError(f"{size:,} bytes with its outputs; the limit is {MAX_BYTES:,}")
    return text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--save", action="store_true", help="keep the outputs of each notebook that passes")
    parser.add_argument("notebooks", nargs="+", type=Path)
    args = parser.parse_args()
    failed = 0
    for path in args.notebooks:
        start = time.monotonic()
        try:
            text = run(path)
        except (NotebookError, CellExecutionError, CellTimeoutError, DeadKernelError, OSError, ValueError) as error:
            print(f"FAIL\t{path}\n{error}", flush=True)
            failed += 1
            continue
        if args.save:
            draft = path.with_suffix(".tmp")
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
        print(f"ok\t{path}\t{time.monotonic() - start:.1f}s\t{len(text) / 1e6:.1f} MB", flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
