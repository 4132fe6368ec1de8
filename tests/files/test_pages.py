from pathlib import Path

import pytest

pytest.importorskip("trafilatura")
pytest.importorskip("w3lib")

PARAGRAPHS = [
    "The dam at Peña did not burst",
    "Blogs said on Monday that the dam above the town had burst, and that the café by the river was under water.",
    "The water authority denied it. “The dam is sound,” a spokesman said, after engineers had walked its length.",
    "Heavy rain is expected again on Friday, and the council has asked people to keep away from the river banks.",
]


def page(head="", paragraphs=PARAGRAPHS):
    title, *rest = paragraphs
    body = "".join(f"<p>{text}</p>" for text in rest).replace("denied", '<a href="/a">denied</a>')
    return f"""<!DOCTYPE html><html><head>{head}<title>Herald</title><script>var a = "It snowed.";</script></head><body>
    <nav><a href="/">Home</a> <a href="/sport">Sport</a></nav><article><h1>{title}</h1>{body}</article>
    <aside><a href="/b">The mayor resigned</a></aside><div id="comments"><p>The dam burst, I saw it.</p></div>
    <footer><p>Copyright Herald. All rights reserved.</p></footer></body></html>"""


@pytest.mark.parametrize(
    "head, saved, named",
    [
        ("", "utf-8", "utf-8"),
        ("", "utf-16", "utf-8"),
        ("", "cp1252", "utf-8"),
        ('<meta charset="utf-8">', "cp1252", "cp1252"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-1">', "cp1252", "utf-8"),
    ],
)
def test_a_page_gives_its_article_alone(read, head, saved, named):
    assert read("a.html", page(head).encode(saved), named) == [("a.html", "\n".join(PARAGRAPHS), {})]


def test_a_short_article_comes_without_the_rest_of_its_page(read):
    short = ["Dam holds", "Police denied that the dam burst."]
    assert read("a.html", page(paragraphs=short)) == [("a.html", "\n".join(short), {})]


def test_a_headline_above_the_body_and_a_quoted_post_stay(read):
    body = f"<p>{PARAGRAPHS[1]}</p><blockquote><p>{PARAGRAPHS[2]}</p></blockquote><p>{PARAGRAPHS[3]}</p>"
    content = f'<html><body><header><h1>{PARAGRAPHS[0]}</h1></header><div class="entry-content">{body}</div></body>'
    assert read("a.html", content) == [("a.html", "\n".join(PARAGRAPHS), {})]


def test_a_wrong_charset_or_an_empty_page_is_named(read):
    assert "--encoding" in read("a.html", page('<meta charset="utf-8">').encode("cp1252"))[0]
    assert "is UTF-8, but" in read("a.html", page('<meta charset="windows-1252">'))[0]
    assert "no article" in read("a.html", '<html><body><div id="app"></div><script>run()</script></body></html>')[0]


def test_a_folder_gives_its_pages_without_their_saved_parts(read):
    Path("news/a_files").mkdir(parents=True)
    for name in ("a.html", "a_files/advert.html"):
        Path("news", name).write_text(page(), encoding="utf-8")
    assert [id for id, *_ in read("news")] == ["a.html"]
