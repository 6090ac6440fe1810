"""Speed of `accurate` beside 12-layer float32 BERT in PyTorch, both on OMP_NUM_THREADS threads."""

import torch
from common import best_seconds, line_by_line, parser, print_table, timing_lines
from transformers import BertConfig, BertModel

import cijie


def main() -> None:
    lines = [line for line in timing_lines(parser(__doc__).parse_args())[::40] if len(line) <= 509]
    segmenter = cijie.Segmenter("accurate")
    # bert-base-chinese's shape. Its speed does not depend on the weights.
    bert = BertModel(BertConfig(vocab_size=21128), add_pooling_layer=False).eval()

    @torch.inference_mode()
    def encode(line: str) -> None:
        bert(torch.randint(100, 8000, (1, len(line) + 3)))

    works = {
        "BERT, 12 layers, PyTorch": line_by_line(encode, lines),
        "accurate, cut": line_by_line(segmenter.cut, lines),
        "accurate, cut_batch": lambda: segmenter.cut_batch(lines),
    }
    seconds, size = best_seconds(works, 2), sum(map(len, lines))
    baseline = next(iter(seconds.values()))
    print(f"{torch.get_num_threads()} threads; {len(lines)} lines, {size:,} characters")
    print_table(
        ["", "Characters/s", "× BERT"],
        ([name, f"{size / time:,.0f}", baseline / time] for name, time in seconds.items()),
    )
    print(
        f"\nOn disk: {sum(f.stat().st_size for f in segmenter.info.folder.iterdir()) / 1e6:.1f} MB"
    )


if __name__ == "__main__":
    main()
