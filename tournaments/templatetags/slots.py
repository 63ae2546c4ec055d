"""The tag that leaves a place in one of the core's templates for the optional features.

    {% slot "next_step" %}What most tournaments show, if anything.{% endslot %}

Each of the tournament's features whose `slots` template has a block of that name shows it there,
in the place of the slot's own content. As in any block, `{{ block.super }}` gives that content.
"""

from functools import cache
from typing import Any, cast

from django import template
from django.template.base import NodeList, Parser, Template, Token
from django.template.loader_tags import BlockNode
from django.utils.safestring import SafeString

from tournaments.features import Feature, features_of

register = template.Library()


@register.tag
def slot(parser: Parser, token: Token) -> "Slot":
    _tag, name = token.split_contents()
    usual = parser.parse(("endslot",))
    parser.delete_first_token()
    return Slot(name[1:-1], usual)


class Slot(template.Node):
    def __init__(self, name: str, usual: NodeList) -> None:
        self.name, self.nodelist = name, usual

    def render(self, context: template.Context) -> str:
        block, parts = {"super": lambda: self.nodelist.render(context)}, []
        for feature, source in _features_on(context):
            if (filling := blocks_of(source).get(self.name)) is not None:
                with context.push(feature=feature, block=block):
                    parts.append(filling.render(context))
        return SafeString("".join(parts)) if parts else self.nodelist.render(context)


def _features_on(page: template.Context) -> list[tuple[Feature, Template]]:
    """The features with their templates. A page keeps them, so that its slots share their work."""
    assert page.template
    kept = cast("dict[str, Any]", page.render_context.dicts[0])
    if "features" not in kept:
        kept["features"] = []
        for feature in (one for one in features_of(page["tournament"]) if one.slots):
            feature.page = page
            kept["features"].append((feature, page.template.engine.get_template(feature.slots)))
    features: list[tuple[Feature, Template]] = kept["features"]
    return features


@cache
def blocks_of(source: Template) -> dict[str, NodeList]:
    return {node.name: node.nodelist for node in source.nodelist if isinstance(node, BlockNode)}
