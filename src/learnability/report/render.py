"""The page as one file, which loads nothing and runs only its own script."""

import base64
import hashlib
from importlib import resources

import jinja2
from markupsafe import Markup, escape

from learnability.report.blocks import Block, Section
from learnability.report.labels import RIGHT_TO_LEFT


def render(sections: list[Section], notices: list[Block], date: str) -> str:
    template, style, script = (
        resources.files("learnability.report").joinpath(f"page.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    )
    page = jinja2.Template(template, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return page.render(
        words=_words,
        sections=sections,
        notices=notices,
        date=date,
        style=style,
        script=script,
        style_hash=_policy_hash(style),
        script_hash=_policy_hash(script),
    )


def _words(text: str) -> Markup:
    """Escaped, and with right-to-left names isolated, or a list of them would read backwards."""
    return Markup(RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", str(escape(text))))


def _policy_hash(text: str) -> str:
    """The hash by which the page's Content-Security-Policy allows this style or script."""
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
