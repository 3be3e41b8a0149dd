"""Exporting a registry of analyses to a folder."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError, with_advice
from studio.publishing.figures.analysis import Analysis, Data, Result
from studio.util.export_files import csv_text, require_free, write_texts

INDEX = "captions.txt"
SUFFIXES = (".csv", ".svg", ".pdf")


class Exported(NamedTuple):
    files: list[Path]
    unavailable: dict[str, str]  # by an analysis's name, why the data cannot give it
    warnings: list[str]


def export_analyses(
    analyses: Sequence[Analysis[Data]],
    data: Data,
    folder: Path,
    *,
    overwrite: bool,
    choices: Mapping[str, str] | None = None,
    heading: str = "",
    extras: Mapping[str, str] | None = None,
    outdated: Iterable[Path] = (),
) -> Exported:
    """Writes NAME.csv, NAME.svg and NAME.pdf for each analysis, and captions.txt, which also says why any is missing.

    `choices` gives options' values by name, `heading` begins captions.txt, and `extras` are more files' texts by name.
    An earlier export's file that this one cannot give is removed, so that the folder never mixes the two. `outdated`
    are such files of analyses that the registry no longer has.
    """
    from studio.publishing.figures.rendering import for_print

    choices = choices or {}
    _require_offered(analyses, data, choices)
    require_folder(folder)
    contents: dict[Path, str | bytes] = {folder / name: text for name, text in (extras or {}).items()}
    ours = [folder / f"{each.name}{suffix}" for each in analyses for suffix in SUFFIXES]
    ours = list(dict.fromkeys([*ours, *outdated]))
    if not overwrite:
        require_free(*dict.fromkeys([folder / INDEX, *contents, *ours]))
    entries, unavailable, warnings = [heading] if heading else [], {}, list[str]()
    for analysis in analyses:
        result = analysis.result(data, choices)
        files, warning = for_print(result.chart) if result.chart else ({}, "")
        if result.rows:
            table = csv_text([field.name for field in result.fields], result.rows, decimals=6)
            files = {".csv": table.encode(errors="replace")} | files
        else:
            unavailable[analysis.name] = result.note
        if warning and not warnings:
            warnings.append(warning)
        contents |= {folder / f"{analysis.name}{suffix}": content for suffix, content in files.items()}
        entries.append(_entry(analysis, result, list(files)))
    written = write_texts({folder / INDEX: "\n\n".join([*entries, *warnings]) + "\n"} | contents, overwrite)
    for path in set(ours) - set(written):
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"Cannot remove the earlier {path}: {with_advice(error)}") from error
    return Exported(written, unavailable, warnings)


def require_folder(folder: Path) -> None:
    """Raises if a file is where the folder, or one above it, would go."""
    if any(path.exists() and not path.is_dir() for path in (folder, *folder.parents)):
        raise InputError(f"Cannot write to {folder}: a file is in the way. Give a folder.")


def _require_offered(analyses: Sequence[Analysis[Data]], data: Data, choices: Mapping[str, str]) -> None:
    for option in (option for analysis in analyses for option in analysis.options):
        if (value := choices.get(option.name)) and value not in (offered := option.offer(data)):
            raise InputError(f"'{value}' is not among these results. They have: {', '.join(offered) or 'none'}.")


def _entry(analysis: Analysis[Data], result: Result, suffixes: Sequence[str]) -> str:
    if not suffixes:
        return f"{analysis.title}\nNot available. {result.note}"
    names = ", ".join(analysis.name + suffix for suffix in suffixes)
    return f"{analysis.title} ({names})\n{analysis.caption} {result.note}".strip()
