"""`sixtyfive view`: a match record on the site's card table, with no site."""

import os
import tempfile
import webbrowser
from pathlib import Path

import click

from engine import MatchRecord
from sixtyfive.cli.record_files import records_in
from sixtyfive.cli.sides import explained


@click.command()
@click.argument("file", metavar="RECORDS")
@click.option(
    "--match",
    "wanted",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    metavar="N",
    help="Which match of the file.",
)
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the replay to this file, and open nothing.",
)
@click.option("--review", is_flag=True, help="Add expert's opinion of each card.")
@click.option("--language", type=click.Choice(["en", "fr"]), default="en", show_default=True)
def command(file: str, wanted: int, html: Path | None, review: bool, language: str) -> None:
    """Open the replay of a match of RECORDS in a browser. It is one file that works offline."""
    _, record = next(records_in(file, wanted))
    if html and html.exists() and Path(file).exists() and html.samefile(file):
        raise click.UsageError(f"--html would overwrite the records in {file}.")
    if review:
        click.echo(f"Reviewing match {wanted}...", err=True)
    page = _page(record, review, language)
    with explained():
        path = html or Path(tempfile.mkdtemp(prefix="sixtyfive-replay-"), f"match-{wanted}.html")
        path.write_text(page, encoding="utf-8", errors="replace")
    if not html and webbrowser.open(path.as_uri()):
        click.echo(f"Opened {path}")
    else:
        click.echo(f"Wrote {path}. Open it in a browser.")


def _page(record: MatchRecord, review: bool, language: str) -> str:
    from django.conf import settings
    from django.utils import translation

    from sixtyfive.cli.site import load_django

    if not settings.configured:
        # The templates need the site's settings, which would create a data folder for no site.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as spare:
            before = dict(os.environ)
            os.environ["SIXTYFIVE_DATA"] = spare
            load_django()
            os.environ.clear()
            os.environ.update(before)
    from games.replay.display import replay_file

    with translation.override(language):
        return replay_file(record, review)
