"""What `serve` prints once the site answers."""

import io
import sys

import click
import segno
from django.conf import settings

from clubs.accounts.actions import first_admin_path
from games.bots.sandbox import sandbox_state


def greeting(local: str, addresses: list[str], *, demo: bool, first_page: str | None) -> str:
    site = settings.SITE_URL or local
    lines = ["", f"sixtyfive is running at {local}/"]
    if addresses:
        lines += ["", f"Phones on the same network can open {site}/", qr_code(f"{site}/")]
    elif site != local:
        lines.append(f"Its public address is {site}/")
    if others := addresses[1:]:
        lines.append(
            f"This computer is also {', '.join(others)}. If phones reach only one of those, "
            "start again with --lan --host and that address's numbers."
        )
    if (sandbox := sandbox_state()).name != "works":
        lines += ["", sandbox.message]
    # The admin's password need not cross the hall's network.
    own = local if addresses else site
    if first_page:
        lines += ["", f"Watch the bots play: {own}{first_page}"]
    if path := first_admin_path():
        lines += ["", f"Create the first admin with this one-time link: {own}{path}"]
    kept = "The demo's data is thrown away when it stops" if demo else "Data folder"
    lines += ["", f"{kept}: {settings.DATA_DIR}", "Press Ctrl-C to stop."]
    return "\n".join(lines)


def qr_code(address: str) -> str:
    """Draw a QR code for the terminal.

    It is white on black whatever the terminal's theme, since the blocks are the light modules.
    """
    drawing = io.StringIO()
    segno.make_qr(address).terminal(drawing, compact=True, border=2)
    try:
        drawing.getvalue().encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return ""
    rows = drawing.getvalue().splitlines()
    return "\n".join(click.style(row, fg="bright_white", bg="black") for row in rows)
