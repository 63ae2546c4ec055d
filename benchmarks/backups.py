"""What a backup and a restore cost as the site grows: `python -m benchmarks.backups`."""

import os
from pathlib import Path

import click

from benchmarks.site.sites import empty_site, filled_site
from tests.support.serving import Site


def cpu_seconds(site: Site, *arguments: str | Path) -> float:
    before = os.times()
    done = site.run(*arguments)
    if done.returncode:
        raise click.ClickException(done.stderr)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


@click.command()
@click.option("--matches", multiple=True, default=[10_000, 100_000], show_default=True)
@click.option("--kept-in", type=click.Path(path_type=Path), help="Reuses filled SQLite sites.")
def main(matches: tuple[int, ...], kept_in: Path | None) -> None:
    for size in matches:
        with filled_site(size, kept_in) as (site, _), empty_site() as other:
            file = site.folder / "site.zip"
            saving = cpu_seconds(site, "backup", file)
            site.stop()
            loading = cpu_seconds(other, "restore", file)
            click.echo(
                f"{size} matches: {file.stat().st_size / 1e6:.1f} MB, "
                f"backup {saving:.1f} s and restore {loading:.1f} s of CPU"
            )


if __name__ == "__main__":
    main()
