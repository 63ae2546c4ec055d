"""Lists of entries and of results, and ways to read them and send them."""

from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile

from common.spreadsheets.reading import read_spreadsheet
from ratings.importing.results import read_results
from tests.support.factories import api_client, make_user
from tournaments.entries.importing.columns import guess_layout
from tournaments.entries.importing.parsing import list_entries, read_entry_file

FILES = Path(__file__).parent.parent / "fixtures" / "entry_lists"
TEAMS = [
    ("Les Atouts", "Hélène Dupré", "François Cœur"),
    ("Dix de der", "Zoé O'Neil", "Jean-Noël Le Goff"),
    ("Piques et Cie", "Ana Núñez", "Bo Li"),
]

CELLS = [["Équipe", "Joueur"], ["Trèfle", "Hélène Dupré"], ["Dix", "Zoé Noël"]]

NAMES = ["Cœur d’As", "Seán O’Brien", "Jean-Noël Straße", "Łukasz Søn"]
FOUND = {
    "coeur": NAMES[:1],
    "CŒUR d'as": NAMES[:1],
    "O'Brien": NAMES[1:2],
    "obrien sean": NAMES[1:2],
    "strasse jean noel": NAMES[2:3],
    "lukasz son": NAMES[3:],
    "coeur brien": [],
    "%": [],
    " ": NAMES,
}

HEADER = "date,a1,a2,b1,b2,score_a,score_b\n"


def read_entries(source, size=2):
    """The entries of a list whose reading is clear, each of `size` players."""
    spreadsheet = read_entry_file(source, None, None, size)
    layout = guess_layout(spreadsheet.rows, None, size)
    if layout.doubt:
        raise layout.doubt
    return list_entries(spreadsheet, layout, size).entries


def names(source, size=2):
    return [(entry.name, *entry.players) for entry in read_entries(source, size)]


def send(tournament, name="clean.csv", route="import", data=None, **more):
    file = SimpleUploadedFile(name, data or (FILES / name).read_bytes())
    api = api_client(make_user(club=tournament.club))
    url = f"/api/v1/tournaments/{tournament.pk}/entries/{route}/"
    return api.post(url, {"file": file, **more}, format="multipart")


def entered(tournament):
    return [
        (entry.name, {p.name for p in entry.players}) for entry in tournament.entries.order_by("pk")
    ]


def cells(source, **limits):
    return [row.cells for row in read_spreadsheet(source, **limits).rows]


def read(*rows, order=None):
    return read_results(read_spreadsheet(HEADER + "\n".join(rows)).rows, order)


def dates(*texts, order=None):
    results = read(*(f'"{text}",A,B,C,D,5,3' for text in texts), order=order)
    return [match.date for match in sorted(results.matches)]


def send_file(club, data, **fields):
    sent = {"file": SimpleUploadedFile("results.csv", data), **fields}
    api = api_client(make_user(club=club))
    return api.post(f"/api/v1/clubs/{club.pk}/history/", sent, "multipart")
