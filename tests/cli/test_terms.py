import json

from cijie import Segmenter

TEXT = "《軟件》用Ｃ＋＋写围炉煮茶"


def test_terms_are_the_librarys(succeed, tmp_path):
    (tmp_path / "words.txt").write_text("围炉煮茶\n", "utf-8")
    segmenter, options = Segmenter(words=["围炉煮茶"]), ("cut", "--terms", "--dict", "words.txt")
    assert succeed(*options, text=f"{TEXT}\n。\n") == " ".join(segmenter.terms(TEXT)) + "\n\n"
    options += ("--keep-script",)
    record = json.loads(succeed(*options, "--format", "jsonl", text=TEXT))
    found = zip(record["terms"], record["offsets"], record["positions"], strict=True)
    assert [(text, *span, position) for text, span, position in found] == segmenter.locate_terms(
        TEXT, fold_script=False
    )
    assert succeed(*options, "--fingerprint").split() == [segmenter.fingerprint(fold_script=False)]


def test_options_that_do_nothing_are_refused(fail):
    assert "needs --terms" in fail("cut", "--keep-script")
    assert "reads no text" in fail("cut", "--fingerprint", "book.txt")
