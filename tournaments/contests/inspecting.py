"""What a contest's organiser is told about a submission's files."""

import hashlib
import re

from engine.uploads.bundle import Bundle

_HOUSE_BOT = re.compile(
    rb"""
    ^[ \t]* (from|import) [ \t]+ engine\.(house|expert)\b
    | ^[ \t]* from [ \t]+ engine [ \t]+ import [ \t]* (\([^)]{0,1000}? | [^\n#]{0,1000}?)
      \b(house|house_bot|expert)\b
    | \bengine\.house_bot\(
    """,
    re.MULTILINE | re.VERBOSE,
)


def digest_of(bundle: Bundle) -> str:
    """A hash of the files' contents, whatever their names, their line ends and their packing."""
    programs = [content for name, content in bundle.files.items() if name != "bot.toml"]
    hashes = (hashlib.sha256(data.replace(b"\r\n", b"\n").strip()).digest() for data in programs)
    return hashlib.sha256(b"".join(sorted(hashes))).hexdigest()


def imports_house_bot(bundle: Bundle) -> bool:
    """Whether a Python file plainly imports a house bot. An author who hides it is not found."""
    sources = (content for name, content in bundle.files.items() if name.endswith(".py"))
    return any(_HOUSE_BOT.search(source) for source in sources)
