"""A club's online tables on a page: `{% load online %}`."""

from django import template

from games.online.listing import open_tables

register = template.Library()
register.simple_tag(open_tables)
