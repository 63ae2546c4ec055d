"""Fills a site with one of everything that users store. All its names are made up."""

from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile

from clubs.accounts.actions import create_account, make_token
from ratings.recompute.updating import update_stale_pools
from sixtyfive.work import drain
from tests.releases.visiting import ADMIN_PASSWORD, Visitor, enter_results, finish
from tournaments.actions.bot_matches import play_next_match
from tournaments.actions.ladder import schedule_ladder

GREEDY = Path(__file__).parents[1] / "fixtures/greedy.py"
PEOPLE = [
    "Hélène Dupré",
    "Zoé Marchand",
    "山田 花子",
    "Mara Quill",
    "Sean O'Neil",
    "Iris Bell",
    "<b>Ana</b> Ruiz",
    "Bo Lindqvist",
    "Chloé Valet",
    "Omar Haddad",
    "Rose Roux",
    "Tom Wren",
    "Lise Cœur",
    "Paul Finch",
    "Nina Sorel",
    "Yann Le Goff",
]
TEAMS = [PEOPLE[start : start + 2] for start in range(0, len(PEOPLE), 2)]
HISTORY = """date,a1,a2,b1,b2,score_a,score_b
2024-03-01,Hélène Dupré,Zoé Marchand,Sean O'Neil,Iris Bell,5,2
2024-03-08,Hélène Dupré,Mara Quill,Rose Rou,Tom Wren,3,6
2024-03-15,Rose Rou,Iris Bell,Chloé Valet,Omar Haddad,5,4
"""


def fill():
    """Returns the secrets that the site's users hold, which must work after a restore."""
    token = make_token(create_account(None, "root", ADMIN_PASSWORD, admin=True))
    admin = Visitor(token)
    club = admin.post("clubs/", name="Made-up club", time_zone="Europe/Paris")["id"]
    for name in PEOPLE:
        admin.post(f"clubs/{club}/players/", name=name)
    add_a_member(admin, club)
    import_history_and_merge(admin, club)
    add_bots(admin, club)
    add_practice(admin)
    evenings = add_evenings(admin, club)
    admin.post("seasons/", club=club, name="Winter", tournaments=list(evenings.values()), best=3)
    report = report_a_result(admin, evenings["swiss"])
    drain()
    half_play_a_bot_tournament(admin, club)
    return {"token": token, "report": report}


def add_a_member(admin, club):
    player = admin.list(f"clubs/{club}/players/?search=Quill")[0]["id"]
    invitation = admin.post(f"clubs/{club}/invitations/", role="member", player=player)
    mara = Visitor(make_token(create_account(None, "mara", None)))
    mara.post("invitations/accept/", token=invitation["token"])
    admin.post(f"clubs/{club}/invitations/", role="organiser")


def import_history_and_merge(admin, club):
    admin.upload(f"clubs/{club}/history/", file=SimpleUploadedFile("past.csv", HISTORY.encode()))
    players = {player["name"]: player["id"] for player in admin.list(f"clubs/{club}/players/")}
    admin.post(f"players/{players['Rose Rou']}/merge/", into=players["Rose Roux"])


def create(admin, club, name, entries, kind="people", **options):
    tournament = admin.post("tournaments/", club=club, name=name, kind=kind, **options)["id"]
    for entry in entries:
        admin.post(f"tournaments/{tournament}/entries/", **entry)
    return tournament


def add_evenings(admin, club):
    """A finished tournament, an open one, and one of each format stopped inside round 2."""
    teams = [{"players": team} for team in TEAMS]
    teams[0]["name"] = "=Kings"
    fields = {
        "round_robin": (teams[:5], {}),
        "swiss": (teams[:7], {"rounds": 4, "round_minutes": 45}),
        "knockout": (teams[:7], {"third_place": True, "consolation": True}),
        "pools": (teams, {"pools": 2, "qualifiers": 2}),
        "melee": ([{"players": [name]} for name in PEOPLE[:9]], {"rounds": 3}),
    }
    evenings = {"finished": create(admin, club, "Last week", teams[:4], format="round_robin")}
    play_unusual_results(admin, evenings["finished"])
    finish(admin, evenings["finished"])
    for format, (entries, options) in fields.items():
        tournament = create(admin, club, f"Half a {format}", entries, format=format, **options)
        admin.post(f"tournaments/{tournament}/rounds/")
        enter_results(admin, tournament)
        admin.post(f"tournaments/{tournament}/rounds/", number=2)
        enter_results(admin, tournament, most=1)
        evenings[format] = tournament
    entry = admin.list(f"tournaments/{evenings['round_robin']}/entries/")[0]
    leaving = entry["players"][0]["id"]
    admin.post(f"entries/{entry['id']}/replace/", leaving=leaving, coming="Sam Substitute")
    options = {"self_registration": True, "starts_at": "2031-03-07T19:30"}
    create(admin, club, "Next week", teams[:3], format="round_robin", **options)
    return evenings


def play_unusual_results(admin, tournament):
    admin.post(f"tournaments/{tournament}/rounds/")
    one, other = admin.list(f"matches/?tournament={tournament}")[:2]
    admin.send("put", f"matches/{one['id']}/result/", forfeit="EW")
    level = {"deals": [[36, 29], [30, 35]], "time_called": True, "winner": "NS"}
    admin.send("put", f"matches/{other['id']}/result/", **level)


def report_a_result(admin, tournament):
    """One side reports. Returns the match, and the token with which the other side confirms."""
    match = admin.list(f"matches/?tournament={tournament}&status=pending")[0]
    entries = [match[side]["entries"][0] for side in ("ns", "ew")]
    ns, ew = (admin.get(f"entries/{entry}/link/")["token"] for entry in entries)
    Visitor(entry_token=ns).send("put", f"matches/{match['id']}/result/", victory_points=[5, 1])
    return {"match": match["id"], "entry_token": ew}


def bot_entries(admin, *names):
    versions = {bot["name"]: bot["id"] for bot in admin.list("bots/")}
    return [{"bots": [versions[name]] * 2} for name in names]


def add_bots(admin, club):
    """An uploaded bot, a rejected one, a finished tournament, a review and two ladder games."""
    admin.upload("bots/", name="greedy", file=SimpleUploadedFile("bot.py", GREEDY.read_bytes()))
    admin.upload("bots/", name="broken", file=SimpleUploadedFile("bot.py", b"raise SystemExit\n"))
    drain()
    options = {"format": "knockout", "matches_per_pairing": 2, "target": 2}
    cup = create(admin, club, "Bot cup", bot_entries(admin, "greedy", "steady"), "bots", **options)
    finish(admin, cup)
    admin.post(f"matches/{admin.list(f'matches/?tournament={cup}')[0]['id']}/review/")
    admin.send("put", "ladder/", matches_per_hour=2)
    assert schedule_ladder()
    drain()
    admin.send("put", "ladder/", matches_per_hour=0)


def half_play_a_bot_tournament(admin, club):
    entries = bot_entries(admin, "greedy", "steady", "random")
    options = {"format": "round_robin", "matches_per_pairing": 2, "target": 2}
    tournament = create(admin, club, "Half a bot tournament", entries, "bots", **options)
    admin.post(f"tournaments/{tournament}/rounds/")
    for _ in range(3):
        assert play_next_match()
    while update_stale_pools():
        pass


def add_practice(admin):
    game = admin.post("practice/", bot="steady", target=1)
    for _ in range(5):
        game = admin.post(f"practice/{game['id']}/play/", card=game["legal"][0])
