"""Logs of results as people keep them: each is read rightly, or asked about."""

from datetime import date, datetime
from pathlib import Path

import pytest

from common.spreadsheets.layout import Layout
from common.spreadsheets.reading import read_spreadsheet
from common.spreadsheets.rows import BadRows, SpreadsheetError
from ratings.importing.columns import guess_layout
from ratings.importing.results import DateNeeded, read_results
from tests.support.lists import HEADER, dates

FILES = Path(__file__).parent / "files"
DAY = date(2026, 1, 8)


def matches(text, columns=None, skip_rows=1, **options):
    layout = columns and Layout(tuple(columns.split()), skip_rows)
    results = read_results(read_spreadsheet(text).rows, layout=layout, **{"day": DAY} | options)

    def side(players):
        return " ".join(sorted(results.names[number] for number in players))

    return [
        f"{side(m.a)} {m.score_a:g}{'>' if m.a_won else '<'}{m.score_b:g} {side(m.b)}"
        for m in results.matches
    ]


def test_winners_and_losers():
    data = (FILES / "results-winner-loser.csv").read_bytes()
    assert matches(data) == ["Mara Otto 5>2 Iris Tom", "Iris Otto 5>4 Mara Tom"]


@pytest.mark.parametrize(
    "text",
    [
        "Date;Gagnants;Perdants;Score\n31/03/2024;Al et Bo;Cy / Di;5 à 2",
        'Team A,Team B,Score A,Score B\nAl & Bo,"Cy, Di",5,2',
        "team1_player1,team1_player2,team2_player1,team2_player2,score1,score2\nAl,Bo,Cy,Di,5,2",
        "redDefense,redOffense,redScore,blueDefense,blueOffense,blueScore\nAl,Bo,5,Cy,Di,2",
        "North,South,East,West,Result\nAl,Bo,Cy,Di,5:2",
        "Winner,Winner's partner,Loser,Loser's partner,Score\nAl,Bo,Cy,Di,5–2",
        "Home,Away,Score,Winner\nAl+Bo,Cy+Di,5-2,Home",
        "Day,Date,Team A,Score,b1,a1,a2,b2,score_b,score_a\nSun,2024-03-31,x,y,Cy,Al,Bo,Di,2,5",
    ],
)
def test_headers(text):
    assert matches(text) == ["Al Bo 5>2 Cy Di"]


def test_a_score_set_by_set_counts_the_sets():
    assert matches("Winners,Losers,Score\nAl/Bo,Cy/Di,6-4 3-6 7-6(5)") == ["Al Bo 2>1 Cy Di"]


@pytest.mark.parametrize("winner", ["B", "2", "Team 2", "di & cy", "Cy"])
def test_only_a_winner(winner):
    assert matches(f"Team 1,Team 2,Winner\nAl & Bo,Cy & Di,{winner}") == ["Al Bo 0<1 Cy Di"]


def test_without_a_score_or_a_winner_the_header_or_else_side_a_wins():
    assert matches("Winners,Losers\nAl & Bo,Cy & Di") == ["Al Bo 1>0 Cy Di"]
    assert matches("No,Table,Winners,Losers\n7,1,Al & Bo,Cy & Di") == ["Al Bo 1>0 Cy Di"]
    assert matches("Losers,Winners\nAl & Bo,Cy & Di", "a b") == ["Al Bo 0<1 Cy Di"]
    assert matches("Al & Bo,Cy & Di", "a b", 0) == ["Al Bo 1>0 Cy Di"]


def test_a_level_score_counts_when_it_has_a_winner():
    text = "A,B,Score,Winner,a1,a2,b1,b2\nOwls,Kites,2-2,Kites,Al,Bo,Cy,Di"
    assert matches(text) == ["Al Bo 2<2 Cy Di"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Winners,Losers,Score\nAl & Bo,Cy & Di,2-5", "winners have the lower score"),
        ("A,B,Score,Winner\nAl & Bo,Cy & Di,5-2,Cy & Di", "winners have the lower score"),
        ("A,B,Winner\nAl & Bo,Cy & Di,Ed", "which side “Ed” is"),
        ("A,B,Winner\nA & B,C & D,B", "which side “B” is"),
        ("A,B,Score\nAl & Bo,Cy & Di,2026-05-02", "is not a score"),
    ],
)
def test_a_row_that_does_not_say_who_won_is_refused(text, message):
    with pytest.raises(SpreadsheetError, match=message):
        matches(text, " ".join(guess_layout(read_spreadsheet(text).rows, 1).columns))


@pytest.mark.parametrize(
    ("text", "columns", "skip_rows"),
    [
        ("Date,P1,P2,P3,P4,Score\n2024-03-31,Al,Bo,Cy,Di,5-2", "date a1 a2 b1 b2 score", 1),
        ("Datum,Wir,Sie,W,S\n31.03.2024,Al & Bo,Cy & Di,5,2", "date a b score_a score_b", 1),
        ("2024-03-31,Al & Bo,Cy & Di,5-2", "date a b score", 0),
        ("1A,1B,2A,2B,Score\nAl,Bo,Cy,Di,5-2", "a1 b1 a2 b2 score", 1),
        ("Blue,Red,Score\nAl & Bo,Cy & Di,5-2", "b a score", 1),
        ("Team A,Team B\nAl & Bo,Cy & Di", "a b", 1),
        (
            (FILES / "results-team-names.csv").read_text(),
            "date ignore ignore a1 a2 b1 b2 score_a score_b",
            1,
        ),
        (
            "A,B,Line-up,Against,Score\nUp & Go,In & Out,Al & Bo,Cy & Di,5-2",
            "ignore ignore a b score",
            1,
        ),
        ((FILES / "results-outcome.csv").read_text(), "date a1 a2 score b1 b2", 1),
        ("Winners,Losers,For,Against\nAl & Bo,Cy & Di,5,2", "a b score_a score_b", 1),
        ("Datum,A,B,Score\n20240331,Al & Bo,Cy & Di,5-2", "date a b score", 1),
        ("Soir,A,B,Score\n31/03/2024,Al & Bo,Cy & Di,5-2", "date a b score", 1),
    ],
)
def test_an_unclear_file_is_asked_about_with_our_best_reading(text, columns, skip_rows):
    layout = guess_layout(read_spreadsheet(text).rows)
    assert layout.doubt
    assert layout == Layout(tuple(columns.split()), skip_rows)


@pytest.mark.parametrize("columns", ["a a score", "a1 b score", "a b score_a", "ignore b score"])
def test_roles_that_make_no_match(columns):
    with pytest.raises(SpreadsheetError, match=r"same role|hoose a column"):
        matches("A,B,Score\nAl & Bo,Cy & Di,5-2", columns)


def test_a_file_without_dates_needs_a_day_and_keeps_its_order():
    text = "Winners,Losers\nCy & Di,Al & Bo\nAl & Bo,Cy & Di"
    assert matches(text) == ["Cy Di 1>0 Al Bo", "Al Bo 1>0 Cy Di"]
    for day in None, date(26, 1, 8):
        with pytest.raises(DateNeeded):
            matches(text, day=day)


def test_rows_that_cannot_count_are_listed_and_can_be_left_out():
    rows = ["A,B,C,D,3,3", "A,,C,,5,1", "A,B,C,D,,", "A,B,C,D,5,0"]
    text = HEADER + "".join(f"2024-01-01,{row}\n" for row in rows) + HEADER + "soon,A,B,C,D,5,1"
    with pytest.raises(BadRows) as refusal:
        matches(text)
    assert [problem.row for problem in refusal.value.problems] == [2, 3, 4, 7]
    assert matches(text, leave_out=True) == ["A B 5>0 C D"]


@pytest.mark.parametrize(
    "text",
    [
        "2024/03/31 9:15:00 PM GMT+1",
        "3/31/2024 9:15\u202fPM",
        "45382.885416667",
        "dimanche 31 mars 2024 à 21h15",
        "Sun, Mar 31, 2024 9:15 p.m. EST",
    ],
)
def test_times_as_forms_and_phones_write_them(text):
    assert dates(text) == [datetime(2024, 3, 31, 21, 15)]


def test_a_spreadsheet_s_date_serial():
    assert dates("45355") == [datetime(2024, 3, 4)]


def test_compact_dates_under_a_longer_heading_order_the_matches():
    data = (FILES / "results-compact-dates.csv").read_bytes()
    assert matches(data) == ["Ada Cal 5>1 Bea Dov", "Ada Bea 5>3 Cal Dov"]


def test_a_bracketed_tie_break_decides_level_sets():
    data = (FILES / "results-bracketed-set.csv").read_bytes()
    assert matches(data) == ["Ada Bea 2>1 Cal Dov", "Ada Cal 2>1 Bea Dov"]


@pytest.mark.parametrize(
    ("score", "sets"),
    [("7-6(7-5) 6-4", "2>0"), ("6-4 7-6 (7-5)", "2>0"), ("7-6(5) 6-7(4-7) [8-10]", "1<2")],
)
def test_a_set_s_own_tie_break_is_no_set(score, sets):
    assert matches(f"A,B,Score\nAl/Bo,Cy/Di,{score}") == [f"Al Bo {sets} Cy Di"]
