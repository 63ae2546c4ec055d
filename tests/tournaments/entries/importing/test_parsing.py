from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.spreadsheets.reading import read_spreadsheet
from common.spreadsheets.rows import SpreadsheetError
from common.spreadsheets.writing import write_xlsx
from tests.support.lists import FILES, TEAMS, names, read_entries


@pytest.mark.parametrize(
    "name",
    [
        "clean.csv",
        "french-excel.csv",
        "other-columns.csv",
        "title-and-gaps.csv",
        "unicode-text.txt",
    ],
)
def test_every_way_of_saving_gives_the_same_teams(name):
    data = (FILES / name).read_bytes()
    assert names(data) == TEAMS
    assert names(write_xlsx({"s": [row.cells for row in read_spreadsheet(data).rows]})) == TEAMS


@pytest.mark.parametrize(
    "text",
    [
        "Dix,Bo Li,Al Roy",
        "Winter cup\n1;Dix;Bo Li;Al Roy;06 12 34 56 78;bo@example.org",
        "Nom;Joueur 1;Joueur 2\nDix;Bo Li;Al Roy",
        "Équipe;Nom de l'équipe;Joueur(se) n°2;Joueur(se) n°1\n1;Dix;Al Roy;Bo Li\n2;;;",
        "Équipe;Nom;Prénom;Nom;Prénom\nDix;Li;Bo;Roy;Al",
        "Nom;Prénom 1;Nom 1;Prénom 2;Nom 2\nDix;Bo;Li;Al;Roy",
        "Team,Player 1 first name,Player 1 last name,FirstName2,surname_2\nDix,Bo,Li,Al,Roy",
        "Équipe;Joueur 1;;Joueur 2;\n;Prénom;Nom;Prénom;Nom\nDix;Bo;Li;Al;Roy",
        "Team,Name,Partner,Player 1 phone\nDix,Bo Li,Al Roy,555",
        "Équipe;Nom du joueur A;Nom du joueur B\nDix;Bo Li;Al Roy",
        "Équipes\nÉquipe;J1;J2\nDix;Bo Li;Al Roy",
        "Team,Players\nDix,Bo Li & Al Roy",
    ],
)
def test_headers(text):
    assert names(text) == [("Dix", "Bo Li", "Al Roy")]


@pytest.mark.parametrize("text", ["Bo Li\tAl Roy", "Bo Li / Al Roy", "Cup\n\nBo Li,Al Roy"])
def test_teams_without_names(text):
    assert names(text) == [("", "Bo Li", "Al Roy")]


@pytest.mark.parametrize(
    "text",
    [
        "Team 1,Player 1,Player 2\nTeam 2,Player 3,Player 4",
        "Dix,Bo,Al\nLa Paire,Jo,Yo",
        "Dix,Bo,Al\nPartners,Jo,Yo",
        "P1,P2\nP3,P4",
    ],
)
def test_names_that_look_like_headings_are_kept(text):
    assert len(names(text)) == 2


@pytest.mark.parametrize(
    "text",
    ["Bo Li\nAl Roy", "Mêlée\nJoueurs\nBo Li\nAl Roy", "NOM;Prénom;Payé\nLi;Bo;oui\nRoy;Al;non"],
)
def test_melee(text):
    assert names(text, 1) == [("", "Bo Li"), ("", "Al Roy")]


def test_a_comma_in_a_single_column_is_part_of_the_name():
    assert names("Joueur\nLi, Bo\nRoy, Al", 1) == [("", "Li, Bo"), ("", "Roy, Al")]


@pytest.mark.parametrize(
    ("source", "size", "message"),
    [
        ((FILES / "refuse-no-partner.csv").read_bytes(), 2, "Row 3: Zoé O'Neil has no partner"),
        ((FILES / "refuse-player-twice.csv").read_bytes(), 2, "Row 4: hélène DUPRÉ .* in row 2"),
        ((FILES / "clean.csv").read_bytes(), 1, "Row 1: This list has two players a row"),
        ("Jo Ma\nBo Li,Al Roy", 2, "Row 1: Jo Ma has no partner"),
        ("Bo Li,bo li", 2, "Row 1: bo li is already entered"),
        ("Bo Li,?\nAl,Jo", 2, "Row 1: Bo Li has no partner"),
        ("Bo,Li,Al,Roy", 2, "Row 1: It is not clear"),
        ("Spieler 1,Spieler 2\nBo,Al", 2, "Row 1: It is not clear"),
        ("Bo,Li", 1, "Row 1: It is not clear"),
        ("Bo Li\nAl Roy", 2, "A row holds one player"),
        ("Team,Left,Right\nDix,Bo,Al", 2, "Row 1: It is not clear"),
        ("Player 1,Player 1\nBo,Al", 2, "Row 1: It is not clear"),
        ("Team,Player 1,Player 2\nDix, onze,Bo,Al", 2, "Row 2: There are more cells"),
        ("Team,Player 1,Player 2\nDix,,", 2, "Row 2: A team needs"),
        ("Team,Player 1,Player 2", 2, "no entries"),
        ("Bo,#REF!", 2, "Row 1: “#REF!” is damaged"),
        ("Bo," + "a" * 101, 2, "Row 1: .* longer than 100"),
    ],
)
def test_refusals_name_the_row(source, size, message):
    with pytest.raises(SpreadsheetError, match=message):
        read_entries(source, size)


def test_the_row_limit_leaves_out_the_header():
    text = "Name\n" + "".join(f"P{number}\n" for number in range(5000))
    assert len(read_entries(text, 1)) == 5000
    with pytest.raises(SpreadsheetError, match="more than 5000 rows"):
        read_entries(text + "Bo", 1)


WORDS = ["", "Team", "Nom", "Prénom", "Joueur 1", "Joueur 2", "Partner", "Bo", "Al & Jo", "1", '"']


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=5), max_size=4), st.sampled_from([1, 2]))
def test_any_table_gives_whole_entries_or_a_spreadsheet_error(rows, size):
    with suppress(SpreadsheetError):
        entries = read_entries("\n".join(map(",".join, rows)), size)
        assert {len(entry.players) for entry in entries} == {size}
