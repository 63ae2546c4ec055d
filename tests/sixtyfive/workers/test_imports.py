import os
import subprocess
import sys

BACKGROUND = """
import sys
from sixtyfive.cli.site import load_django
load_django()
import sixtyfive.server.serving, sixtyfive.workers.worker, sixtyfive.workers.work
for_the_web = {"rest_framework.serializers", "numpy", "rapidfuzz", "sixtyfive.urls"}
print(sorted(for_the_web & set(sys.modules)))
"""


def test_the_workers_and_the_supervisor_do_not_load_what_only_the_web_needs(tmp_path):
    environment = {**os.environ, "SIXTYFIVE_DATA": str(tmp_path)}
    loaded = subprocess.check_output([sys.executable, "-c", BACKGROUND], env=environment, text=True)
    assert loaded.strip() == "[]"
