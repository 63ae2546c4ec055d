"""The settings, one topic to a module. What a host may change comes from the environment."""

from sixtyfive.settings.accounts import *
from sixtyfive.settings.api import *
from sixtyfive.settings.base import *
from sixtyfive.settings.bots import *
from sixtyfive.settings.database import *
from sixtyfive.settings.logs import *
from sixtyfive.settings.network import *
from sixtyfive.settings.pages import *
from sixtyfive.settings.queue import *
from sixtyfive.settings.tables import *
