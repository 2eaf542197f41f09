"""Shows a topic, or the index of all topics, in the theme's colours and at any size of type."""

import html
import re

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QFont, QFontInfo, QTextDocument
from PySide6.QtWidgets import QTextBrowser

from app.help.contents import topics_of
from app.help.formulas import typeset
from app.help.topics import Block, Bullets, Formula, Paper, Paragraph, sections_of, title_of
from app.shell import theme
from app.shell.registry import TABS, TabEntry
from engine.core.messages import tr

INLINE_FORMULA = re.compile(r"\$(.+?)\$")

_LINE_SPACING = 1.55


class Article(QTextBrowser):
    topic_chosen = Signal(str, str)  # a tab's name, and one of its topics

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(tr("Help page"))
        self.setStyleSheet("QTextBrowser { border: none; background: transparent; }")
        self.anchorClicked.connect(lambda url: self.topic_chosen.emit(*url.path().split("/")))
        self._pictures = 0

    def show_topic(self, topic: str | None, font: QFont) -> None:
        """None is the index."""
        document = self.document()
        document.clear()
        self._pictures = 0
        self.setFont(font)
        document.setDefaultFont(font)
        document.setDefaultStyleSheet(_style(QFontInfo(font).pixelSize()))
        document.setDocumentMargin(theme.WIDE)
        document.setIndentWidth(1.4 * QFontInfo(font).pixelSize())
        self.setHtml(_index() if topic is None else self._page(topic))

    def _page(self, topic: str) -> str:
        parts = [f'<p class="title">{html.escape(title_of(topic))}</p>']
        for section in sections_of(topic):
            parts += [_heading(section.heading), *map(self._block, section.blocks)]
        return "".join(parts)

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph(text):
                return f'<p class="text">{self._line(text)}</p>'
            case Bullets(items):
                return f"<ul>{''.join(f'<li>{self._line(each)}</li>' for each in items)}</ul>"
            case Formula(parts):
                gap = "&nbsp;" * 8 + " "
                pictures = gap.join(self._picture(each, inline=False) for each in parts)
                return (
                    '<table class="formula" width="100%" cellspacing="0"><tr>'
                    f'<td class="formula" align="center">{pictures}</td></tr></table>'
                )
            case Paper(authors, year, title, venue):
                return (
                    f'<p class="text"><i>{html.escape(title)}</i><br><span class="muted">'
                    f"{html.escape(authors)}. {html.escape(venue)}, {year}.</span></p>"
                )

    def _line(self, text: str) -> str:
        pieces = INLINE_FORMULA.split(text)  # words and formulas take turns
        return "".join(
            self._picture(each, inline=True) if place % 2 else _emphasised(each)
            for place, each in enumerate(pieces)
        )

    def _picture(self, latex: str, inline: bool) -> str:
        font = self.document().defaultFont()
        image = typeset(latex, font, theme.colours().text, self.devicePixelRatioF(), inline)
        self._pictures += 1
        name = f"formula:{self._pictures}"
        self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        return f'<img src="{name}" alt="{html.escape(latex)}">'


def _emphasised(text: str) -> str:
    text = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", html.escape(text))
    return re.sub(r"\*(.+?)\*", r"<i>\1</i>", text).replace(" —", "&nbsp;—")


def _heading(text: object) -> str:
    return f'<p class="heading">{html.escape(str(text))}</p>'


def _index() -> str:
    half = len(TABS) // 2 + 1  # the later tabs have more topics
    columns = ("".join(map(_links, tabs)) for tabs in (TABS[:half], TABS[half:]))
    introduction = tr(
        "Each topic gives a method’s idea, its formulas, when it fails, and its paper. On any "
        "page, F1 opens the topic of the method on show."
    )
    return (
        f'<p class="title">{tr("All topics")}</p><p class="text">{introduction}</p>'
        '<table width="100%" cellspacing="0"><tr>'
        + "".join(f'<td class="links" width="50%">{each}</td>' for each in columns)
        + "</tr></table>"
    )


def _links(tab: TabEntry) -> str:
    links = (
        f'<p class="link"><a href="topic:{tab.name}/{each}">{html.escape(title_of(each))}</a></p>'
        for each in topics_of(tab)
    )
    return f'<p class="tab">{html.escape(str(tab.title))}</p>{"".join(links)}'


def _style(size: int) -> str:
    colours, line = theme.colours(), round(size * _LINE_SPACING)
    return f"""
        p {{ margin: 0; }}
        img {{ vertical-align: middle; max-width: 90%; }}
        a {{ color: {colours.accent}; text-decoration: none; }}
        .title {{ font-size: {round(size * 1.7)}px; font-weight: 600; }}
        .heading {{ color: {colours.accent}; font-weight: 600; margin-top: {size}px; }}
        .tab {{ font-weight: 600; margin-top: {size}px; }}
        .text, .link, li {{
            line-height: {line}px; -qt-line-height-type: fixed; margin-top: {size // 4}px;
        }}
        .muted {{ color: {colours.muted}; }}
        ul {{ margin-top: {size // 4}px; margin-bottom: 0; }}
        table.formula {{ margin-top: {size // 2}px; margin-bottom: {size // 2}px; }}
        td.formula {{ background-color: {colours.inset}; padding: {size // 2}px; }}
        td.links {{ padding-top: {size}px; padding-right: {size}px; }}
    """
