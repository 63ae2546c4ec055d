"""The bots that a new author starts from. Each has one function to edit, `choose`."""

from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class Starter:
    template: str
    """The name of its source in this package."""
    filename: str
    """The name of its source in the author's folder."""
    run: str
    build: str = ""

    def source(self) -> str:
        return files(__name__).joinpath(self.template).read_text(encoding="utf-8")

    def files(self) -> dict[str, str]:
        """The text of each file of the bot's folder."""
        manifest = f"run = {self.run}\n"
        if self.build:
            manifest += "# Run on your machine when a file has changed, and never on the site.\n"
            manifest += f'build = "{self.build}"\n'
        return {self.filename: self.source(), "bot.toml": manifest}


STARTERS = {
    "python": Starter("bot.py", "bot.py", '["python", "bot.py"]'),
    "search": Starter("search.py", "bot.py", '["python", "bot.py"]'),
    "node": Starter("bot.js", "bot.js", '["node", "bot.js"]'),
    "c": Starter("bot.c", "bot.c", '["./bot"]', "cc -O2 -static -o bot bot.c -lm"),
    "rust": Starter(
        "bot.rs",
        "bot.rs",
        '["./bot"]',
        "rustc --edition 2021 -O -C target-feature=+crt-static -C strip=symbols -o bot bot.rs",
    ),
}


def source() -> str:
    """The Python starter, which is a whole bot in one file."""
    return STARTERS["python"].source()
