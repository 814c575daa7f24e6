"""Re-ranking and embedding, in the shapes that Cohere's and OpenAI's clients speak."""

import base64
import uuid
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field, field_validator

from askwell.embeddings.specs import load_embedding, require_any_text
from askwell.notices import ignore_notice
from askwell.pairs.loading import load_pair_model
from askwell.pairs.models import positive
from askwell.web.bodies import Body, Question, Text
from askwell.web.refusals import Refusal
from askwell.web.service import Service
from askwell.web.settings import MOST_TEXTS
from askwell.web.shelf import Shelf, name_and_source

Texts = Annotated[list[Text], Field(max_length=MOST_TEXTS)]


class ClientBody(Body):
    # Other firms' clients send options of their own.
    model_config = ConfigDict(extra="ignore")

    model: Text | None = Field(None, description="A name from /v1/models. By default, the first.")


class RerankBody(ClientBody):
    query: Question
    documents: Texts = Field(description="Strings, or objects with a `text`.")
    top_n: int | None = Field(None, ge=1)
    return_documents: bool | None = None

    @field_validator("documents", mode="before")
    @classmethod
    def _texts(cls, documents: Any) -> Any:
        if not isinstance(documents, list):
            return documents
        return [item.get("text") if isinstance(item, dict) else item for item in documents]


class EmbeddingsBody(ClientBody):
    input: Texts = Field(min_length=1, description="A string, or a list of them.")
    encoding_format: Literal["float", "base64"] | None = None
    dimensions: int | None = None

    @field_validator("input", mode="before")
    @classmethod
    def _texts(cls, given: Any) -> Any:
        if isinstance(given, list) and any(isinstance(item, int | list) for item in given):
            raise ValueError("Send text, not token ids, which belong to another model's tokenizer")
        return [given] if isinstance(given, str) else given


class Ranked(BaseModel):
    index: int
    relevance_score: float
    document: dict[Literal["text"], str] | None = None


class Ranking(BaseModel):
    id: str
    model: str
    results: list[Ranked]
    meta: dict[Literal["warnings"], list[str]]


class Vector(BaseModel):
    object: Literal["embedding"] = "embedding"
    index: int
    embedding: list[float] | str


class Vectors(BaseModel):
    object: Literal["list"] = "list"
    model: str
    data: list[Vector]
    usage: dict[str, int] = Field(description="Counts words, since not every embedding has tokens.")
    warnings: list[str]


def model_routes(service: Service, encoder: str, judge: str) -> APIRouter:
    router = APIRouter(tags=["Models"])
    for choice in service.settings.embedding_models:
        require_any_text(name_and_source(choice)[1], "a service")
    rerankers = Shelf(service.settings.rerank_models, judge, load_pair_model)
    # No cache: it would keep a trace of clients' texts on the disk.
    load = partial(load_embedding, cache=False, notify=ignore_notice)
    embedders = Shelf(service.settings.embedding_models, encoder, load)

    def rank(body: RerankBody) -> Ranking:
        name, model, warnings = rerankers.pick(body.model)
        pairs = [(body.query, document) for document in body.documents]
        scores = positive(model.predict(pairs), model.task).tolist() if pairs else []
        if cut := model.count_cut(pairs):
            warnings.append(f"documents longer than the model reads, and cut: {cut}")
        results = [
            Ranked(
                index=index,
                relevance_score=scores[index],
                document={"text": body.documents[index]} if body.return_documents else None,
            )
            for index in sorted(range(len(pairs)), key=lambda index: -scores[index])[: body.top_n]
        ]
        return Ranking(id=str(uuid.uuid4()), model=name, results=results, meta={"warnings": warnings})

    def embed(body: EmbeddingsBody) -> Vectors:
        name, model, warnings = embedders.pick(body.model)
        if body.dimensions not in (None, model.dimension):
            message = f"dimensions: {name} always gives {model.dimension}. Leave the field out."
            raise Refusal(422, "invalid_request", message, param="dimensions")
        packed = body.encoding_format == "base64"
        data = [
            Vector(
                index=index, embedding=base64.b64encode(row.tobytes()).decode() if packed else row.tolist()
            )
            for index, row in enumerate(model.encode(body.input).astype("<f4"))
        ]
        warnings += [f"{notice}: {count}" for notice, count in model.notices(body.input).items()]
        words = sum(len(text.split()) for text in body.input)
        usage = {"prompt_tokens": words, "total_tokens": words}
        return Vectors(model=name, data=data, usage=usage, warnings=warnings)

    @router.post("/v1/rerank", response_model_exclude_none=True)
    @router.post("/v2/rerank", response_model_exclude_none=True)
    async def rerank(body: RerankBody, request: Request) -> Ranking:
        """Order documents by how well they answer a query, best first."""
        return await service.work(request, partial(rank, body))

    @router.post("/v1/embeddings")
    async def embeddings(body: EmbeddingsBody, request: Request) -> Vectors:
        """Give a vector for each text."""
        return await service.work(request, partial(embed, body))

    @router.get("/v1/models")
    async def models() -> dict[str, Any]:
        """List the names that `model` takes."""
        uses = {"rerank": rerankers.sources, "embeddings": embedders.sources}
        listed = [
            {"id": name, "object": "model", "created": 0, "owned_by": "askwell", "use": use}
            for use, names in uses.items()
            for name in names
        ]
        return {"object": "list", "data": listed}

    return router
