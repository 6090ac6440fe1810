/* How likely a token is to be right. Twin: tests/reference/confidence.py. */

#include "binding.h"

#include <math.h>

enum { MAX_MARGIN = 12 };

double confidence(const int16_t *gaps, Span token, double slope, double intercept) {
    double surprise = 0;
    int is_judged = 0;
    for (Index at = token.start; at <= token.end; at++) {
        if (abs(gaps[at]) > MAX_SCORE) continue;
        surprise += log1p(exp(-abs(gaps[at]) / (double)SCORE_SCALE));
        is_judged = 1;
    }
    if (!is_judged) return 1;
    const double margin = -log(expm1(LESSER(surprise, MAX_MARGIN)));
    return (1 + tanh((slope * LESSER(margin, MAX_MARGIN) + intercept) / 2)) / 2;
}
