"""Lists as people keep them: each is read rightly, or asked about."""

import pytest

from common.spreadsheets.layout import Layout
from common.spreadsheets.reading import read_spreadsheet
from common.spreadsheets.rows import BadRows, SpreadsheetError
from tests.support.lists import FILES, names, read_entries
from tournaments.entries.importing.columns import guess_layout
from tournaments.entries.importing.parsing import list_entries

PAIRS = [("", "Mara Quill", "Otto Fenn"), ("", "Iris Bell", "Tom Varga")]
TEAMS = [("Owls", "Mara Quill", "Otto Fenn"), ("Kites", "Iris Bell", "Tom Varga")]
ROWS = "Mara Quill,Otto Fenn\nIris Bell,Tom Varga"


def source(text):
    return (FILES / "cases" / text).read_bytes() if text.endswith((".csv", ".txt")) else text


def mapped(text, columns, skip_rows=0, size=2, **options):
    layout = Layout(tuple(columns.split()), skip_rows)
    return list_entries(read_spreadsheet(source(text)), layout, size, **options)


@pytest.mark.parametrize(
    "text",
    [
        "form-your-name.csv",
        "your-name-partner.csv",
        "Name,Partner's name\n" + ROWS,
        "Votre nom,Nom de votre partenaire\n" + ROWS,
        "Prénom;Nom;Nom du partenaire\nMara;Quill;Otto Fenn\nIris;Bell;Tom Varga",
        "1) Mara Quill, Otto Fenn\n2) Iris Bell, Tom Varga",
        "1 Mara Quill et Otto Fenn\n2 Iris Bell avec Tom Varga",
        "Samedi :\n• Mara Quill / Otto Fenn\n•Iris Bell + Tom Varga",
        "1️⃣ Mara Quill & Otto Fenn\n✅ Iris Bell - Tom Varga",
        "1.\tMara Quill & Otto Fenn\n2.\tIris Bell & Tom Varga",
        "Paire\nMara Quill & Otto Fenn\nIris Bell & Tom Varga",
        "Team,Player 1,Player 2\nOtto Fenn / Mara Quill,Mara Quill,Otto Fenn\n,Iris Bell,Tom Varga",
    ],
)
def test_pairs(text):
    assert names(source(text)) == PAIRS


@pytest.mark.parametrize(
    "text",
    [
        "one-player-a-row.csv",
        "third-player.csv",
        "Name,Team\nMara Quill,Owls\nIris Bell,Kites\nOtto Fenn,owls\nTom Varga,Kites",
        "Équipe;Prénom;Nom\nOwls;Mara;Quill\n;Otto;Fenn\nKites;Iris;Bell\n;Tom;Varga",
        "Name,Players\nOwls,Mara Quill & Otto Fenn\nKites,Iris Bell & Tom Varga",
        "Team,Pair\nOwls,Mara Quill & Otto Fenn\nKites,Iris Bell & Tom Varga",
        "1. Owls - Mara Quill & Otto Fenn\n2. Kites – Iris Bell et Tom Varga",
        "Owls: Mara Quill, Otto Fenn\nKites : Iris Bell, Tom Varga",
        "- Owls, Mara Quill & Otto Fenn\n- Kites, Iris Bell & Tom Varga",
    ],
)
def test_named_teams(text):
    assert names(source(text)) == TEAMS


def test_pasted_lines():
    assert names(source("pasted-team-and-pair.txt")) == [
        ("Les Uns", "Anne Aubry", "Boris Blanc"),
        ("Les Deux", "Cléo Caron", "Denis Dufour"),
    ]
    assert names(source("pasted-bullets.txt")) == [
        ("", "Inès Imbert", "Jules Joly"),
        ("", "Katia Klein", "Léon Lamy"),
        ("Les Valets", "Maud Morel", "Noël Naud"),
    ]


def test_a_number_that_belongs_to_a_team_s_name_stays():
    text = "1. FC Köln,Bo Li,Al Roy\n4 As,Jo Ma,Yo Pa\nDix,Ed Roo,Di Day"
    assert [entry[0] for entry in names(text)] == ["1. FC Köln", "4 As", "Dix"]


@pytest.mark.parametrize(
    ("text", "second"),
    [
        ("form-votre-nom.csv", "Iris Bell"),
        ("melee-title.csv", "Otto Fenn"),
        ("Ce soir :\n1. Mara Quill\n2. Otto Fenn", "Otto Fenn"),
        ("Name,Partner\nMara Quill,\nOtto Fenn,", "Otto Fenn"),
        ("Joueur;Prénom;Nom\n1;Mara;Quill\n2;Otto;Fenn", "Otto Fenn"),
    ],
)
def test_players_of_a_melee(text, second):
    assert names(source(text), 1) == [("", "Mara Quill"), ("", second)]


def test_one_player_a_row_makes_no_teams():
    with pytest.raises(SpreadsheetError, match="A row holds one player"):
        names(source("form-votre-nom.csv"))


@pytest.mark.parametrize(
    ("text", "size", "columns", "skip_rows"),
    [
        ("your-name-partner.csv", 1, "player1 player2", 1),
        ("melee-name-partner.csv", 1, "player1 player2", 1),
        ("melee-partenaire.csv", 1, "last1 first1 player2", 1),
        ("Name,Who do you play with?\n" + ROWS, 1, "player1 player2", 1),
        ("Name,Who do you play with?\n" + ROWS, 2, "player1 player2", 1),
        ("Ed Roo\nBo Li\nMara Quill & Otto Fenn", 1, "player1", 0),
        ("unknown-headings.csv", 2, "player1 player2", 1),
        ("Nord,Sud\nMara,Otto\nIris,Tom", 2, "player1 player2", 1),
        ("East,West\nMara,Otto\nIris,Tom", 2, "player1 player2", 1),
        (
            "Bo Li,Al Roy,Les As\nJo Ma,Yo Pa,Owls\nEd Roo,Di Day,Dix",
            2,
            "player1 player2 ignore",
            0,
        ),
        ("Eerste speler,Tweede speler\n" + ROWS, 2, "player1 player2", 1),
        ("Tournoi du 12 mars\nMara Quill\nOtto Fenn", 1, "player1", 1),
        ("Présents\nMara Quill\nOtto Fenn", 1, "player1", 1),
        ("no-header-country.csv", 2, "ignore player1 player2 ignore", 0),
        ("1,Quill,Mara,FRA\n2,Fenn,Otto,BEL", 2, "ignore player1 player2 ignore", 0),
        ("QUILL,Mara\nFENN,Otto", 2, "player1 player2", 0),
        ("Mara Quill,Otto Fenn,Paris\nIris Bell,Tom Varga,Lyon", 2, "team player1 player2", 0),
        ("Owls,Mara Quill\nOwls,Otto Fenn", 2, "team player1", 0),
        ("Bo Li,Al Roy,Les Atouts\nJo Ma,Yo Pa,Dix de der", 2, "player1 player2 ignore", 0),
        ("Mara,Quill,Otto,Fenn", 2, "first1 last1 first2 last2", 0),
    ],
)
def test_an_unclear_list_is_asked_about_with_our_best_reading(text, size, columns, skip_rows):
    layout = guess_layout(read_spreadsheet(source(text)).rows, None, size)
    assert layout.doubt
    assert layout == Layout(tuple(columns.split()), skip_rows)


def test_a_melee_takes_both_players_of_a_row_once_that_is_confirmed():
    entries = mapped("melee-partenaire.csv", "last1 first1 player2", 1, size=1).entries
    assert [e.players[0] for e in entries] == ["Mara Quill", "Fenn Otto", "Iris Bell", "Varga Tom"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("player1 player1", "Columns 1 and 2 have the same role"),
        ("player1 first1", "given twice"),
        ("pair player2", "given twice"),
        ("team ignore", "Say which columns"),
    ],
)
def test_roles_that_make_no_entry(columns, message):
    with pytest.raises(SpreadsheetError, match=message):
        mapped(ROWS, columns)


def test_every_bad_row_is_listed_and_can_be_left_out():
    text = "Ed Roo,\nMara Quill,Otto Fenn\nBo Li,mara quill\nBo Li,Al Roy"
    with pytest.raises(BadRows) as refusal:
        mapped(text, "player1 player2")
    assert [problem.row for problem in refusal.value.problems] == [1, 3]
    listed = mapped(text, "player1 player2", leave_out=True)
    assert [entry.row for entry in listed.entries] == [2, 4] and len(listed.left_out) == 2


def test_teams_that_each_group_numbers_afresh():
    teams = [("Red 1", "Ada Roux", "Bea Vidal"), ("Blue 1", "Cal Rey", "Dov Roy")]
    assert names(source("entries-numbers-by-group.csv")) == teams
    mixed = "Poule;Équipe;Joueur\nRed;1;Ada Roux\nBlue;1;Cal Rey\nRed;1;Bea Vidal\nBlue;1;Dov Roy"
    assert names(mixed) == teams
    with pytest.raises(BadRows, match="exactly two"):
        names(mixed.replace("Blue", "Red"))


@pytest.mark.parametrize(
    "text",
    [
        "Name,Partner,Your e-mail,Phone,May we contact you?\nAl,Bo,al@example.org,06 12 34 56,Yes",
        "Team,Player,Contact\nOwls,Al,al@example.org\nOwls,Bo,06 12 34 56",
    ],
)
def test_every_contact_is_kept(text):
    assert read_entries(text)[0].details.contact == "al@example.org, 06 12 34 56"


def is_paid(answer):
    return read_entries(f"Nom;Partenaire;Payé\nAl;Bo;{answer}\nCy;Di;non")[0].details.paid


def test_a_payment_may_come_with_a_remark():
    assert all(map(is_paid, ["Oui, par chèque", "Yes (cash)", "en espèces", "10 € CB", "✓", "5"]))
    assert not any(map(is_paid, ["Non, samedi", "not yet", "pas encore", "0", "", "–"]))
    for unclear in "chèque à venir", "oui mais la moitié", "N/A", "10 à venir":
        with pytest.raises(BadRows, match="does not say whether"):
            is_paid(unclear)
