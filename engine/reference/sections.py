"""A manual as sections of paragraphs and tables, which can be searched and written as Markdown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

RULE_QUERY = "rule:"
RULE_COLUMN = "Rule"


@dataclass(frozen=True)
class Table:
    """A table in the manual. Its first column names each row."""

    head: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[str | Table]


def markdown(sections: Iterable[Section]) -> str:
    return "\n".join("\n\n".join([f"## {each.title}", *map(_block, each.blocks)]) + "\n" for each in sections)


def search(sections: Iterable[Section], query: str) -> list[Section]:
    """The paragraphs and rows that hold every word, counting their section's title. "rule: mass" finds that rule."""
    found = []
    for section in sections:
        blocks = [kept for block in section.blocks if (kept := _matching(block, section.title, query.lower().strip()))]
        if blocks:
            found.append(Section(section.title, blocks))
    return found


def _matching(block: str | Table, title: str, query: str) -> str | Table | None:
    def holds(*texts: str) -> bool:
        return all(word in " ".join([title, *texts]).lower() for word in query.split())

    if isinstance(block, str):
        return block if holds(block) and not query.startswith(RULE_QUERY) else None
    if query.startswith(RULE_QUERY):
        wanted = f"`{query.removeprefix(RULE_QUERY).strip()}`"
        rows = [row for row in block.rows if block.head[0] == RULE_COLUMN and row[0] == wanted]
    else:
        rows = [row for row in block.rows if holds(*row)]
    return replace(block, rows=rows) if rows else None


def _block(block: str | Table) -> str:
    if isinstance(block, str):
        return _tags_as_code(block)
    rows = [block.head, ["---"] * len(block.head), *block.rows]
    return "\n".join(f"| {' | '.join(map(_tags_as_code, row))} |" for row in rows)


def _tags_as_code(text: str) -> str:
    """Put MJCF tags in backticks, since Markdown would take them for HTML."""
    return re.sub(r"(`[^`]*`)|<\w[^<>]*>", lambda found: found[1] or f"`{found[0]}`", text)
