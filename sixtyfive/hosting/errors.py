"""The error for a problem that whoever hosts the site must mend."""

import click


class HostingError(click.ClickException):
    """Something that whoever runs the site must put right. A command prints it and exits 1."""
