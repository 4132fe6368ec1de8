"""The article in a saved web page."""

import codecs
import warnings
from pathlib import Path

from .articles import MAX_RECORD
from .extra import needs_extra
from .lines import open_bytes


def read_page(path: Path, encoding: str) -> str:
    """The headline and the text, without menus, footers and comments."""
    # urllib3 warns on import that it has no SOCKS support. Nothing is fetched here.
    with needs_extra("a web page"), warnings.catch_warnings(action="ignore"):
        from trafilatura import extract, load_html
        from trafilatura.settings import Extractor

    page = _decode(path, encoding)
    options = Extractor(comments=False)
    options.min_extracted_size = 1  # Below it, all of the page's text takes the place of a short article.
    tree = load_html(page)
    headlines = [] if tree is None else [" ".join(h1.text_content().split()) for h1 in tree.iter("h1")]
    text = None if tree is None else extract(tree, options=options)
    if not text:
        raise ValueError("There is no article in this page. If a script loads it, save the page from a browser.")
    is_missing = len(headlines) == 1 and headlines[0] not in " ".join(text.split())
    return f"{headlines[0]}\n{text}" if is_missing else text


def _decode(path: Path, encoding: str) -> str:
    """As a browser does, unless the user named another encoding than the default."""
    with needs_extra("a web page"):
        from w3lib.encoding import html_to_unicode

    with open_bytes(path) as file:
        data = file.read(MAX_RECORD + 1)
    if len(data) > MAX_RECORD:
        raise ValueError(f"The page has over {MAX_RECORD:,} bytes, which is the limit. Save it as HTML only.")
    named = None if codecs.lookup(encoding).name == "utf-8" else f"text/html; charset={encoding}"
    encoding, page = html_to_unicode(named, data)
    if "\0" in page[:100] or "\ufffd" in page and "\ufffd" not in data.decode(encoding, "ignore"):
        raise ValueError(f"This is not {encoding} text. Name its encoding, as in --encoding cp1252.")
    as_utf8 = data.decode("utf-8-sig", "replace")
    if not as_utf8.isascii() and "\ufffd" not in as_utf8 and as_utf8 != page:
        raise ValueError(f"The page is UTF-8, but its charset or --encoding says {encoding}. Correct that.")
    return page
