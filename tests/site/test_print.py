"""Real PDFs of the chapters with interactive figures. test_pages.py lays out all the others."""

import io
import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader


@pytest.mark.parametrize(
    ("page", "paper", "theme"),
    [
        ("book/part1/manifold-coding.html", "A4", "dark"),
        ("book/part2/covering.html", "Letter", "light"),
    ],
)
def test_a_chapter_prints_whole(tab, page, paper, theme):
    tab.emulate_media(color_scheme=theme, reduced_motion="no-preference")
    tab.route("**/plotly.min.js", lambda route: None)  # the reader prints before it has come
    tab.goto(page)
    tab.evaluate("MathJax.startup.promise.then(() => null)")
    still = tab.locator(".still")
    assert still.evaluate(INKED) > 0.02
    captions = tab.locator("figcaption .caption-text").all_inner_texts()
    ending = tab.locator("#notes > p").last.inner_text()
    folded = tab.locator(".tag_hide-cell:not(.screen-only) pre").first.text_content()
    solutions = tab.locator(".solution").count()

    sheets = PdfReader(io.BytesIO(tab.pdf(format=paper))).pages
    texts = [letters(sheet.extract_text()) for sheet in sheets]
    assert re.match(r"\d+\. ", sheets[0].extract_text())
    assert letters(folded)[:30] in "".join(texts) and "importnumpy" not in "".join(texts)
    assert letters(ending)[-20:] in texts[-1]
    assert "".join(texts).count("Solution") == solutions
    for caption in captions:
        [sheet] = [
            s for s, text in zip(sheets, texts, strict=True) if letters(caption)[:20] in text
        ]
        assert len(sheet.images) > 0, f"parted from its figure: {caption}"
    expect(tab.locator("html")).to_have_attribute("data-theme", theme)


def letters(text):
    return re.sub("[^A-Za-z]", "", text.replace("ﬁ", "fi").replace("ﬂ", "fl"))


# The share of an image's pixels that are neither white nor clear.
INKED = """async image => {
  await image.decode();
  const canvas = new OffscreenCanvas(200, 200).getContext("2d");
  canvas.fillStyle = "white";
  canvas.fillRect(0, 0, 200, 200);
  canvas.drawImage(image, 0, 0, 200, 200);
  const { data } = canvas.getImageData(0, 0, 200, 200);
  return data.filter((value, i) => i % 4 === 0 && value < 240).length / 200 ** 2;
}"""
