"""Run both models as a user of the installed wheel would: with no import of the package."""

import sys

import spacy

for model in ("base", "small"):
    nlp = spacy.blank("en")
    nlp.add_pipe("factuality", config={"model": model})
    doc = nlp("Blogs said the dam may have burst. The authority said the dam did not burst.")
    print(model, doc[-2]._.factuality, repr(doc._.factuality))
    assert doc[-2]._.factuality == "CF" and doc._.factuality is not None
    assert nlp.get_pipe("factuality").ask(doc, "the dam burst") == "CT-"

package = sys.modules["spacy_factuality"]
assert package.__file__.startswith(sys.prefix), f"This ran {package.__file__}, not the wheel."
