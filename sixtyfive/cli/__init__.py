"""The `sixtyfive` command. Each subcommand is the `command` of the module that bears its name."""

from importlib import import_module

import click

# Listed here so that `--help` imports none of them, and `play` never pays for Django.
SUMMARIES = {
    "serve": "Run the site, its workers and the sweeper.",
    "worker": "Run a worker alone.",
    "scheduler": "Run the sweeper and the daily backup alone.",
    "adduser": "Create an account and print its API token.",
    "backup": "Save the whole site to one file.",
    "restore": "Load a site from a backup.",
    "play": "Play matches between bots, with no database.",
    "verify": "Replay match records and name the first fault.",
    "review": "Show where the players of a match record lost points.",
    "view": "Show a match record on the card table, with no site.",
    "bot": "Write, check, debug and submit a bot.",
    "rate": "Rate a file of results, with no database.",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUMMARIES:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(SUMMARIES.items()))


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sixtyfive")
def main() -> None:
    """Tournaments and ratings for the card game 65."""
