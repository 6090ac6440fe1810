import cijie
from cijie.training.stream import make_stream
from cijie.training.window.names import gaps_in_names


def test_only_the_gap_after_a_family_name_is_found():
    stream = make_stream(
        [["王", "小明", "和", "他", "妹妹", "去", "北京", "。"], ["我", "走", "了"]]
    )
    gaps = gaps_in_names(stream, stream.cuts, cijie.Segmenter("open"))
    assert [stream.text[stream.offsets[at] :][:2] for at in gaps] == ["小明"]


def test_neighbouring_names_are_not_chained():
    stream = make_stream([["李", "明", "王", "芳"]])
    tagger = cijie.Segmenter("open", words=dict.fromkeys("李明王芳", "nr"))
    gaps = gaps_in_names(stream, stream.cuts, tagger)
    assert [stream.text[stream.offsets[at]] for at in gaps] == ["明", "芳"]
