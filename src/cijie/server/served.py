"""The loaded models, and the way from a request to its answer on one of them."""

from collections.abc import Mapping
from functools import partial

from fastapi import HTTPException, Request, Response

from cijie import Segmenter
from cijie.models.bundled_models import BUNDLED
from cijie.outputs import OUTPUTS, as_record
from cijie.server import schemas
from cijie.server.encoding import encode
from cijie.server.lanes import Lanes
from cijie.server.limits import MAX_CHARACTERS, MAX_TEXTS

# The most texts, or the most words, take about this share of the time of the most characters.
_OVERHEAD_SHARE = 0.1


class ServedModels:
    def __init__(self, segmenters: Mapping[str, Segmenter], compare_model: str | None) -> None:
        self._segmenters = dict(segmenters)
        self.compare_model = compare_model or next(iter(segmenters))
        self._lanes = {name: Lanes() for name in segmenters}
        self.descriptions = {name: _describe(name, each) for name, each in segmenters.items()}

    async def answer(self, route: str, request: schemas.Request, client: Request) -> Response:
        """Make an output off the event loop, with the request's model, criterion and words."""
        output, criterion = OUTPUTS[route], getattr(request, "criterion", None)
        name = self._default(route, criterion) if request.model is None else request.model.lower()
        if name not in self._segmenters:
            raise HTTPException(422, f"unknown model: choose from {', '.join(self._segmenters)}")
        limit = self.descriptions[name].max_characters_by_route[route]
        n_characters = sum(map(len, request.texts))
        if n_characters > limit:
            raise HTTPException(413, f"the texts hold over {limit:,} characters: send fewer")
        overhead = len(request.texts) * output.cost / MAX_TEXTS + request.setup_size
        size = n_characters / limit + _OVERHEAD_SHARE * overhead

        def encoded() -> bytes:
            segmenter = self._segmenters[name].variant(criterion, words=request.entries)
            options = {option: getattr(request, option) for option in output.options}
            found: dict[str, object] = {
                output.key: output.prepare(segmenter, **options)(request.texts)
            }
            if getattr(request, "fingerprint", False):
                found["fingerprint"] = segmenter.fingerprint(fold_script=options["fold_script"])
            return encode(found, partial(as_record, fields=output.fields(**options)))

        body = await self._lanes[name].run(encoded, size, client)
        return Response(body, media_type="application/json")

    def _default(self, route: str, criterion: str | None) -> str:
        """The first model that has the criterion, or else the first."""
        if route == "compare":
            return self.compare_model
        wanted, models = criterion and criterion.lower(), self._segmenters
        return max(models, key=lambda name: wanted in models[name].criteria)


def _describe(name: str, segmenter: Segmenter) -> schemas.Model:
    info = segmenter.info
    limit = MAX_CHARACTERS[info.architecture]
    return schemas.Model(
        name=name,
        bundled=info.folder.parent == BUNDLED,
        architecture=info.architecture,
        default_criterion=segmenter.criterion,
        criteria=info.criteria,
        tagsets=list(segmenter.tagsets),
        entity_types=list(segmenter.entity_types),
        terms=info.terms,
        max_characters=limit,
        max_characters_by_route={route: limit // each.cost for route, each in OUTPUTS.items()},
    )
