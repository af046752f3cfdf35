"""What the forks of forking.py start with: the code, the templates and the commonest languages."""

import gc

import app.cli
import app.web.server  # noqa: F401
from app.i18n import catalogues
from app.service.solitaire import puzzles
from app.settings import Settings
from app.web.factory import create_app, warm_up
from app.web.pages.core.environment import templates

puzzles.SPARES = 1  # four of each grade would take every server several seconds
warm_up(create_app(Settings(store="memory://")))
for name in templates.list_templates():
    templates.get_template(name)
for tag in "de", "ru", "ar":
    catalogues.load(tag)
gc.freeze()
