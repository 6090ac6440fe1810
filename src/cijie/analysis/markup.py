"""The scraps of HTML that scraped text holds, which would top its counts and keywords."""

import html
import re

# Only HTML's own elements, so that List<String> and a<b且c>d stay.
_ELEMENTS = (
    "a|abbr|article|aside|audio|b|blockquote|body|br|button|caption|center|cite|code|col|colgroup"
    "|dd|del|div|dl|dt|em|embed|figcaption|figure|font|footer|form|h[1-6]|head|header|hr|html|i"
    "|iframe|img|input|ins|label|li|link|main|mark|meta|nav|o:p|ol|option|p|pre|s|script|section"
    "|select|small|source|span|strike|strong|style|sub|sup|table|tbody|td|tfoot|th|thead|title|tr"
    "|u|ul|video|wbr"
)
_MARKUP = re.compile(
    r"<(script|style)\b(?:(?!<script|<style).)*?</\1>"
    r"|<!(?:--(?:(?!<!--).)*?--|doctype[^<>]*+)>"
    rf"|</?(?:{_ELEMENTS})(?:\s++[a-z:-]++[^<>=]*+=[^<>]*+|\s*+/?)>"
    r"|\\(?-i:[nrt])(?![a-z])",  # A line break that an export wrote as two characters.
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
# html.unescape alone would also read the &copy of a link's &copy=1.
_REFERENCE = re.compile(r"&(?:amp;)?(#?\w{1,32};)", re.ASCII)


def without_markup(text: str) -> str:
    """With a space for each tag, and the character for each reference such as &amp;."""
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    return _MARKUP.sub(" ", _REFERENCE.sub(lambda found: html.unescape(f"&{found[1]}"), text))
