"""The site's settings, kept away from the user's own data folder, database and broker."""

import atexit
import os
import shutil
import tempfile

os.environ["SIXTYFIVE_DATA"] = tempfile.mkdtemp(prefix="sixtyfive-test-")
atexit.register(shutil.rmtree, os.environ["SIXTYFIVE_DATA"], ignore_errors=True)
os.environ.pop("SIXTYFIVE_SITE_URL", None)

# The two URLs choose the back end. They go on under other names: a command that a test starts
# must not find them, and an xdist worker must.
_URLS = ("DATABASE_URL", "REDIS_URL")
for _name in _URLS:
    os.environ.setdefault(_name, os.environ.get(f"SIXTYFIVE_TEST_{_name}", ""))

from sixtyfive.settings import *

for _name in _URLS:
    os.environ[f"SIXTYFIVE_TEST_{_name}"] = os.environ.pop(_name)

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads share it and contend for it as they do on a real site.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    # One connection meets every query of the site, and by default prepares only 128.
    DATABASES["default"]["OPTIONS"]["cached_statements"] = 4096
else:
    DATABASES["default"]["TEST"] = {"NAME": f"test_sixtyfive_{os.urandom(6).hex()}"}
# A test's threads end without closing their connections.
DATABASES["default"]["CONN_MAX_AGE"] = 0

# Messages go nowhere, unless a test starts a real site.
CELERY.update(broker_url="memory://localhost", broker_transport=None, broker_transport_options={})

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Looks static files up on demand, where the site lists them all for each new test client.
WHITENOISE_AUTOREFRESH = True
