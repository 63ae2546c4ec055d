"""The clubs at one event, ranked by their best entries."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from tournaments.ranking.standings import Row


@dataclass(frozen=True, slots=True)
class AffiliationRow:
    rank: int
    name: str
    total: float
    counted: tuple[int, ...]
    size: int


def affiliation_table(
    rows: Iterable[Row], affiliations: Mapping[int, str], best: int
) -> list[AffiliationRow]:
    """Add up what ranks the `best` entries of each affiliation. Equal totals share a rank."""
    members: dict[str, list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: -row.merit):
        if row.entry in affiliations:
            members[affiliations[row.entry]].append(row)
    totals = {name: round(sum(r.merit for r in own[:best]), 9) for name, own in members.items()}
    table: list[AffiliationRow] = []
    for name in sorted(totals, key=lambda name: -totals[name]):
        rank = table[-1].rank if table and table[-1].total == totals[name] else len(table) + 1
        counted = tuple(row.entry for row in members[name][:best])
        table.append(AffiliationRow(rank, name, totals[name], counted, len(members[name])))
    return table
