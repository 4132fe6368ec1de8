import pytest
import spacy
from spacy.tokens import Doc, Span

from spacy_factuality.text.copies import MAX_CHARACTERS

TEXT = "The mayor resigned on Monday. The mill did not close."
ODD_TEXTS = ["", " ", "\n\n\t", "🙂🙂 👩‍🚒", "a" * 5000, "...", "\u200b", "\x00", f"  {TEXT}\n"]


def test_text_gets_the_same_results_alone_and_in_any_batch(any_nlp, texts, assert_same):
    alone = [any_nlp(text) for text in texts]
    assert sum(doc._.factuality is not None for doc in alone) >= 4
    assert_same(any_nlp.pipe(texts), alone)
    assert_same(any_nlp.pipe(texts[::-1], batch_size=2), alone[::-1])


def test_running_a_doc_twice_changes_nothing(any_nlp, assert_same):
    assert_same([any_nlp(any_nlp(TEXT))], [any_nlp(TEXT)], 0)


def test_results_are_those_of_the_inner_pipeline(nlp, tiny_model, texts, assert_same):
    assert_same(nlp.pipe(texts), spacy.load(tiny_model).pipe(texts))


def test_both_levels_share_one_pass_of_the_encoder(nlp, encoded):
    assert nlp(TEXT)._.factuality == "CT+"
    assert encoded == [TEXT]


def test_odd_text_is_no_error(any_nlp, assert_same):
    alone = [any_nlp(text) for text in ODD_TEXTS]
    assert_same(any_nlp.pipe(ODD_TEXTS), alone)
    for doc in any_nlp.pipe(["", " ", "\n"]):
        assert (len(doc.spans["factuality"]), doc._.factuality, doc._.factuality_events) == (0, None, [])


def test_overlong_sentence_is_labelled_to_its_end(nlp):
    assert nlp("the mayor on Monday " * 200 + "The mill did not close")[-1]._.factuality == "CF"


def test_text_over_the_length_limit_is_refused(nlp):
    doc = Doc(nlp.vocab, words=["a" * 1000] * (MAX_CHARACTERS // 1000))
    component = nlp.get_pipe("factuality")
    for call in (component, lambda doc: list(component.pipe([doc])), lambda doc: component.ask(doc, "it rained")):
        with pytest.raises(ValueError, match="1,000,999 characters, and the limit is 1,000,000. Split"):
            call(doc)


def test_pipe_reads_its_stream_a_batch_at_a_time(nlp):
    stream = iter([TEXT] * 100)
    next(nlp.pipe(stream, batch_size=4))
    assert len(list(stream)) >= 90


def test_cues_can_be_turned_off(make_nlp):
    close = make_nlp(cues=False)(TEXT)[10:11]
    assert (close._.factuality, close._.factuality_cues) == ("CF", [])


def test_targets_are_labelled_exactly_and_left_unaltered(make_nlp):
    nlp = make_nlp(targets="mine")
    doc = nlp.make_doc(TEXT)
    given = [(10, 11, "B"), (0, 2, "A"), (6, 11, "C")]
    doc.spans["mine"] = [Span(doc, *span) for span in given]
    nlp(doc)
    assert [(span.start, span.end, span.label_) for span in doc.spans["mine"]] == given
    assert [(span.start, span.end) for span in doc.spans["factuality"]] == [(0, 2), (6, 11), (10, 11)]
    close, _, clause = doc.spans["mine"]
    assert (close._.factuality, doc[2]._.factuality) == ("CF", "")
    assert close._.factuality_scores != clause._.factuality_scores == doc[7]._.factuality_scores


def test_only_targets_compete_for_the_main_event(make_nlp):
    nlp = make_nlp(targets="mine")
    doc = nlp.make_doc(TEXT)
    doc.spans["mine"] = [doc[10:11]]
    assert [[span.text for span in event.mentions] for event in nlp(doc)._.factuality_events] == [["close"]]
    doc.spans["mine"] = []
    assert nlp(doc)._.factuality is None and not doc.spans["factuality"]


def test_target_of_several_tokens_labels_each(make_nlp):
    nlp = make_nlp("zh", targets="mine")
    doc = nlp.make_doc("大坝没有决堤。")
    doc.spans["mine"] = [doc[4:6]]
    label = nlp(doc).spans["factuality"][0].label_
    assert [token._.factuality for token in doc] == ["", "", "", "", label, label, ""]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"targets": "mine"}, r"no such span group.*Set doc.spans\['mine'\]"),
        ({"targets": "factuality"}, "targets and attr are both 'factuality'.*Rename"),
        ({"model": "large"}, 'no factuality model \'large\'. Use "base", "small"'),
        ({"runtime": "fast"}, "Unknown runtime 'fast'. Use one of onnx"),
    ],
)
def test_wrong_setting_names_the_cause_and_the_remedy(make_nlp, config, message):
    with pytest.raises(ValueError, match=message):
        make_nlp(**config)(TEXT)


def test_pipeline_without_our_components_is_no_model(make_nlp, tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(ValueError, match="has no token_factuality or doc_factuality component. Set model"):
        make_nlp(model=str(tmp_path))(TEXT)


def test_error_handler_can_skip_a_failed_batch(make_nlp):
    nlp, failed = make_nlp(targets="mine"), []
    nlp.set_error_handler(lambda name, component, docs, error: failed.extend(docs))
    good, bad = nlp.make_doc(TEXT), nlp.make_doc(TEXT)
    good.spans["mine"] = [good[2:3]]
    assert list(nlp.pipe([bad, good], batch_size=1)) == [good] and failed == [bad]
