"""Re-ranking and embedding, in the shapes that Cohere's and OpenAI's clients speak."""

import base64
import json
import uuid
from collections.abc import Callable
from functools import cache, partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field, field_validator

from askwell.embeddings.protocol import Embedding
from askwell.embeddings.specs import load_embedding, require_any_text
from askwell.embeddings.transformer import InputType
from askwell.notices import ignore_notice
from askwell.pairs.loading import load_pair_model
from askwell.pairs.models import positive
from askwell.web.bodies import Body, Question, Text
from askwell.web.refusals import Refusal
from askwell.web.service import Service
from askwell.web.settings import MOST_TEXTS
from askwell.web.shelf import Shelf, name_and_source

Texts = Annotated[list[Text], Field(max_length=MOST_TEXTS)]

# Cohere's and Voyage's names. A type that is not for search leaves the choice of a prefix to the model.
_ROLES: dict[str | None, InputType] = {
    **dict.fromkeys(("query", "search_query"), "query"),
    **dict.fromkeys(("document", "search_document", "passage"), "document"),
}
_WITHOUT_EFFECT = ("priority", "user")
_MOST_NAMES_SHOWN = 10


class ClientBody(Body):
    # Other firms' clients send options of their own, which get a warning and not a refusal.
    model_config = ConfigDict(extra="allow")

    model: Text | None = Field(None, description="A name from /v1/models. By default, the first.")

    def warnings(self) -> list[str]:
        given = self.model_extra or {}
        names = [name for name, value in given.items() if value is not None and name not in _WITHOUT_EFFECT]
        return [f"not supported, and ignored: {name[:80]}" for name in names[:_MOST_NAMES_SHOWN]]


class RerankBody(ClientBody):
    query: Question
    documents: list[dict[str, Any]] = Field(
        max_length=MOST_TEXTS, description="Strings, or objects with a `text` or the `rank_fields`."
    )
    top_n: int | None = Field(None, ge=1)
    return_documents: bool | None = None
    rank_fields: Texts | None = Field(None, description="The fields of an object to read, in this order.")
    max_tokens_per_doc: int | None = Field(
        None, ge=1, description="Counts words, since not every model has tokens."
    )

    @field_validator("documents", mode="before", json_schema_input_type=list[str | dict[str, Any]])
    @classmethod
    def _objects(cls, documents: Any) -> Any:
        if not isinstance(documents, list):
            return documents
        try:
            json.dumps(
                documents, ensure_ascii=False, allow_nan=False
            ).encode()  # they may have to be sent back
        except ValueError:
            raise ValueError("They hold invalid Unicode, or a number that JSON lacks") from None
        return [{"text": item} if isinstance(item, str) else item for item in documents]

    def texts(self) -> list[str]:
        """What the model reads of each document."""
        fields, texts = list(dict.fromkeys(self.rank_fields or ["text"])), []
        for index, document in enumerate(self.documents):
            values = [document[field] for field in fields if document.get(field) is not None]
            if not values:
                message = (
                    f"documents.{index}: It has no text. Give `text`, or name its fields in `rank_fields`."
                )
                raise Refusal(422, "invalid_request", message, param=f"documents.{index}")
            parts = (
                value if isinstance(value, str) else json.dumps(value, ensure_ascii=False) for value in values
            )
            texts.append("\n".join(parts))
        return texts


class EmbeddingsBody(ClientBody):
    input: Texts = Field(min_length=1, description="A string, or a list of them.")
    encoding_format: Literal["float", "base64"] | None = None
    dimensions: int | None = None
    input_type: (
        Literal[
            "query", "search_query", "document", "search_document", "passage", "classification", "clustering"
        ]
        | None
    ) = Field(None, description="Chooses the prefix, for the models that were trained with one.")

    @field_validator("input", mode="before")
    @classmethod
    def _texts(cls, given: Any) -> Any:
        if isinstance(given, list) and any(isinstance(item, int | list) for item in given):
            raise ValueError("Send text, not token ids, which belong to another model's tokenizer")
        return [given] if isinstance(given, str) else given


class Ranked(BaseModel):
    index: int
    relevance_score: float
    document: dict[str, Any] | None = None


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
    embedders = Shelf(service.settings.embedding_models, encoder, _load_embedder)

    def rank(body: RerankBody) -> Ranking:
        name, model, warnings = rerankers.pick(body.model)
        warnings += body.warnings()
        whole = body.texts()
        texts = [_first_words(text, body.max_tokens_per_doc) for text in whole]
        if cut := sum(text != original for text, original in zip(texts, whole, strict=True)):
            warnings.append(f"documents with more words than max_tokens_per_doc, and cut: {cut}")
        pairs = [(body.query, text) for text in texts]
        scores = positive(model.predict(pairs), model.task).tolist() if pairs else []
        if cut := model.count_cut(pairs):
            warnings.append(f"documents longer than the model reads, and cut: {cut}")
        results = [
            Ranked(
                index=index,
                relevance_score=scores[index],
                document=body.documents[index] if body.return_documents else None,
            )
            for index in sorted(range(len(pairs)), key=lambda index: -scores[index])[: body.top_n]
        ]
        return Ranking(id=str(uuid.uuid4()), model=name, results=results, meta={"warnings": warnings})

    def embed(body: EmbeddingsBody) -> Vectors:
        name, for_role, warnings = embedders.pick(body.model)
        model = for_role(_ROLES.get(body.input_type, "auto"))
        warnings += body.warnings()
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


def _load_embedder(spec: str) -> Callable[[InputType], Embedding]:
    @cache
    def for_role(role: InputType) -> Embedding:
        # No cache on the disk: it would keep a trace of clients' texts.
        return load_embedding(spec, cache=False, notify=ignore_notice, role=role)

    for_role("auto")  # a wrong spec fails now, and not in a request
    return for_role


def _first_words(text: str, count: int | None) -> str:
    words = text.split()
    return " ".join(words[:count]) if count and len(words) > count else text
