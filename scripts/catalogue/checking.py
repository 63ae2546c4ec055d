"""What is wrong with a catalogue, given the messages in the source."""

import re
from collections.abc import Iterator

import polib

PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-+#0-9.]*[a-z%]|%|\{\w*\}")
MARKUP = re.compile(r"</?[a-z][^>]*>|`")
BREAKABLE = re.compile(r" [:;?!»]|« |\w[;?!»](?!\w)|«\w")
CODE = re.compile(r"<code>.*?</code>|<[^>]*>|`.*?`|&\w+;")

Key = tuple[str | None, str, str]


def key(entry: polib.POEntry) -> Key:
    return entry.msgctxt, entry.msgid, entry.msgid_plural


def faults(entry: polib.POEntry) -> Iterator[str]:
    """The faults of one translation, each in a few words."""
    pairs = [(entry.msgid, entry.msgstr)]
    if entry.msgid_plural:
        english = (entry.msgid, entry.msgid_plural)
        pairs = [(form, entry.msgstr_plural.get(n, "")) for n, form in enumerate(english)]
    if not all(french.strip() for _, french in pairs):
        yield "empty"
        return
    if entry.fuzzy:
        yield "fuzzy"
    if any(set(PLACEHOLDER.findall(en)) != set(PLACEHOLDER.findall(fr)) for en, fr in pairs):
        yield "placeholders differ"
    if any(sorted(MARKUP.findall(en)) != sorted(MARKUP.findall(fr)) for en, fr in pairs):
        yield "markup differs"
    if any(BREAKABLE.search(CODE.sub("x", french)) for _, french in pairs):
        yield "needs a no-break space"


def problems(messages: polib.POFile, catalogue: polib.POFile) -> list[str]:
    """List what is wrong with the catalogue, each with the message and a file that uses it."""
    wanted = {key(message): message for message in messages}
    held = {key(entry): entry for entry in catalogue if not entry.obsolete}
    found = [
        f"obsolete: {entry.msgid!r}"
        for entry in catalogue
        if entry.obsolete or key(entry) not in wanted
    ]
    for name, message in wanted.items():
        for fault in faults(held[name]) if name in held else ["missing"]:
            found.append(f"{fault}: {message.msgid!r} ({message.occurrences[0][0]})")
    return found
