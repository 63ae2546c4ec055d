"""`scripts/translations`, on a small project of its own."""

import re
import shutil

import polib
import pytest

from scripts.catalogue import CATALOGUE, main

pytestmark = pytest.mark.skipif(not shutil.which("xgettext"), reason="needs gettext on the PATH")

SOURCES = {
    "engine/errors.py": 'LATE = gettext_noop("%(name)s is late.")',
    "games/words.py": """
tricks = ngettext_lazy("%(count)d trick", "%(count)d tricks", "count")
suit = pgettext_lazy("suit", "clubs")
label = _("no table")
""",
    "templates/page.html": """
{% blocktranslate trimmed %}
  Read <a href="{{ url }}">the rules</a>!
{% endblocktranslate %}
{% include "empty.html" with title=_("clubs") %}
""",
}
HEADER = r"""
msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n > 1);\n"
"""
FRENCH = {
    (None, "%(name)s is late."): "%(name)s est en retard.",
    (None, "%(count)d trick"): {0: "%(count)d pli", 1: "%(count)d plis"},
    ("suit", "clubs"): "trèfle",
    (None, "no table"): "sans table",
    (None, 'Read <a href="%(url)s">the rules</a>!'): 'Lisez <a href="%(url)s">les règles</a>\xa0!',
    (None, "clubs"): "clubs",
}


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.fixture
def project(tmp_path):
    for name, text in {**SOURCES, CATALOGUE: HEADER}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert main([], tmp_path) == 0
    catalogue = polib.pofile(str(tmp_path / CATALOGUE))
    assert {(entry.msgctxt, entry.msgid) for entry in catalogue} == set(FRENCH)
    for entry in catalogue:
        french = FRENCH[entry.msgctxt, entry.msgid]
        setattr(entry, "msgstr_plural" if entry.msgid_plural else "msgstr", french)
    catalogue.save()
    assert main(["--check"], tmp_path) == 0
    return tmp_path


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("engine/errors.py", "late", "early", "untranslated: '%(name)s is early.'"),
        ("engine/errors.py", "gettext_noop", "str", "obsolete: '%(name)s is late.'"),
        ("games/words.py", "d tricks", "d more tricks", "fuzzy: '%(count)d trick'"),
        ("games/words.py", '_("no table")', """f"({_('no table')})\"""", "own: games/words.py:4"),
        (CATALOGUE, "sans table", "", "untranslated: 'no table'"),
        (CATALOGUE, "%(count)d plis", "", "untranslated: '%(count)d trick'"),
        (CATALOGUE, 'msgid "no table"', '#, fuzzy\nmsgid "no table"', "fuzzy: 'no table'"),
        (CATALOGUE, "%(name)s est", "%(nom)s est", "argument 'name'"),
        (CATALOGUE, "en retard", "à 5 %", "markup differs: '%(name)s is late.'"),
        (CATALOGUE, "%(count)d plis", "des plis", "'count'"),
        (CATALOGUE, "règles</a>", "règles", "markup differs: 'Read"),
        (CATALOGUE, "\xa0!", " !", "needs a no-break space: 'Read"),
    ],
)
def test_the_check_names_the_fault_and_changes_nothing(project, capsys, file, old, new, said):
    edit(project / file, old, new)
    before = (project / CATALOGUE).read_bytes()
    assert main(["--check"], project) == 1
    assert said in capsys.readouterr().err
    assert (project / CATALOGUE).read_bytes() == before


def test_moving_a_message_to_another_file_leaves_the_catalogue_as_it_was(project):
    main([], project)
    before = (project / CATALOGUE).read_bytes()
    (project / "engine/errors.py").rename(project / "games/zeal.py")
    main([], project)
    assert (project / CATALOGUE).read_bytes() == before


def test_a_reworded_message_loses_its_translation_and_the_others_keep_theirs(project):
    edit(project / "engine/errors.py", "late.", "late again.")
    main([], project)
    catalogue = polib.pofile(str(project / CATALOGUE))
    assert [entry.msgid for entry in catalogue.untranslated_entries()] == [
        "%(name)s is late again."
    ]
    assert len(catalogue) == len(FRENCH) and "retard" not in str(catalogue)


def test_a_broken_catalogue_is_not_overwritten(project, capsys):
    edit(project / CATALOGUE, 'msgstr "sans table"', "sans table")
    with pytest.raises(SystemExit, match="2"):
        main([], project)
    assert re.search(r"django.po:\d+", capsys.readouterr().err)
    assert "trèfle" in (project / CATALOGUE).read_text(encoding="utf-8")
