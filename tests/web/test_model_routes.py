import json
import shutil

import cohere
import httpx
import numpy as np
import openai
import pytest

from askwell import InputError, ModelError
from askwell.embeddings.specs import load_embedding
from askwell.web.app import create_app
from askwell.web.service import Service
from askwell.web.settings import Settings

DOCUMENTS = ["Parking is free.", "Flu is caused by the influenza virus.", "Colds are mild."]


def openai_client(client, key="unused"):
    direct = openai.DefaultHttpxClient(trust_env=False)
    return openai.OpenAI(
        base_url=str(client.base_url.join("/v1")), api_key=key, http_client=direct, max_retries=0
    )


def test_coheres_clients_rerank(serve, sample):
    client = serve(sample, api_key="sesame")
    with httpx.Client(trust_env=False, timeout=120) as direct:
        local = {"api_key": "sesame", "base_url": str(client.base_url), "httpx_client": direct}
        asked = {"query": "What causes flu?", "model": "rerank-v3.5"}
        new = cohere.ClientV2(**local).rerank(documents=DOCUMENTS, top_n=2, **asked)
        objects = [{"text": text} for text in DOCUMENTS]
        old = cohere.Client(**local).rerank(documents=objects, return_documents=True, **asked)
    assert [result.index for result in new.results] == [result.index for result in old.results[:2]]
    assert (len(old.results), old.results[0].document.text) == (3, DOCUMENTS[1])
    assert 1 >= new.results[0].relevance_score > 0.9 > 0.1 > new.results[1].relevance_score >= 0
    assert "The only model here is" in new.meta.warnings[0]


def test_openais_client_embeds(client, tiny_bert):
    embeddings = openai_client(client).embeddings
    expected = load_embedding(tiny_bert, cache=False).encode(DOCUMENTS)
    for options in ({}, {"encoding_format": "float"}):
        reply = embeddings.create(input=DOCUMENTS, model="any", **options)
        np.testing.assert_array_equal([item.embedding for item in reply.data], expected)
    assert (reply.model, reply.usage.total_tokens) == (tiny_bert.name, 13)
    assert len(embeddings.create(input="one text", model="any").data) == 1
    with pytest.raises(openai.UnprocessableEntityError, match="token ids"):
        embeddings.create(input=[101, 102], model="any")


def test_a_request_picks_among_the_owners_models_and_loads_no_other(serve, tiny, tiny_bert, tiny_judge):
    client = serve(
        tiny, embedding_models=["small=random:4", "large=random:8"], rerank_models=[f"own={tiny_judge}"]
    )
    api = openai_client(client)
    assert [model.id for model in api.models.list()] == ["own", "small", "large"]
    assert len(api.embeddings.create(input="flu", model="large").data[0].embedding) == 8
    with pytest.raises(openai.NotFoundError, match="small, large"):
        api.embeddings.create(input="flu", model=str(tiny_bert))
    ranking = client.post(
        "/v1/rerank", json={"query": "flu", "documents": [], "model": str(tiny_bert)}
    ).json()
    assert (ranking["model"], ranking["results"]) == ("own", [])


def test_what_is_cut_is_reported(client):
    texts = ["flu", "flu " * 2000]
    ranking = client.post("/v2/rerank", json={"query": "flu", "documents": texts}).json()
    assert ranking["meta"]["warnings"] == ["documents longer than the model reads, and cut: 1"]
    (warning,) = client.post("/v1/embeddings", json={"input": texts}).json()["warnings"]
    assert warning.startswith("texts cut at")


def scores(client, documents, **options):
    reply = client.post("/v1/rerank", json={"query": "flu", "documents": documents, **options}).json()
    return [result["relevance_score"] for result in sorted(reply["results"], key=lambda r: r["index"])]


def test_rank_fields_choose_what_is_read_and_the_whole_object_comes_back(client):
    documents = [
        {"title": "flu", "body": "a fever", "text": "no", "year": 2},
        {"body": "a cold", "tags": [None]},
    ]
    assert scores(client, documents, rank_fields=["body", "title"]) == scores(
        client, ["a fever\nflu", "a cold"]
    )
    asked = {"query": "flu", "documents": documents, "rank_fields": ["body"], "return_documents": True}
    results = client.post("/v1/rerank", json=asked).json()["results"]
    assert {result["index"]: result["document"] for result in results} == dict(enumerate(documents))
    refused = client.post("/v1/rerank", json=asked | {"rank_fields": ["title"]})
    assert (refused.status_code, refused.json()["error"]["param"]) == (422, "documents.1")


@pytest.mark.parametrize(
    "change",
    [
        {"documents": ["\ud800"]},
        {"documents": [{"text": "a", "b": {"\ud800": 1}}]},
        {"documents": [{"text": "a", "b": float("nan")}]},
        {"documents": [7]},
        {"max_tokens_per_doc": 0},
        {"\ud800": 1},
    ],
)
def test_what_cannot_be_read_or_sent_back_is_refused(client, change):
    body = json.dumps({"query": "flu", "documents": ["a"], "return_documents": True} | change)
    assert (
        client.post("/v1/rerank", content=body, headers={"Content-Type": "application/json"}).status_code
        == 422
    )


def test_max_tokens_per_doc_cuts_the_documents(client):
    documents = ["flu is a fever with pain", "a cold"]
    assert scores(client, documents, max_tokens_per_doc=3) == scores(client, ["flu is a", "a cold"])
    reply = client.post("/v2/rerank", json={"query": "flu", "documents": documents, "max_tokens_per_doc": 3})
    assert reply.json()["meta"]["warnings"] == [
        "documents with more words than max_tokens_per_doc, and cut: 1"
    ]


def test_an_option_that_is_not_followed_is_named(client):
    asked = {"query": "flu", "documents": ["a"], "max_chunks_per_doc": 3, "priority": 1, "unset": None}
    assert client.post("/v1/rerank", json=asked).json()["meta"]["warnings"] == [
        "not supported, and ignored: max_chunks_per_doc"
    ]
    reply = client.post("/v1/embeddings", json={"input": "flu", "user": "a", "truncate": "START"})
    assert reply.json()["warnings"] == ["not supported, and ignored: truncate"]


def test_e5_gets_one_prefix_and_other_models_none(serve, tiny, tiny_bert, tmp_path):
    e5 = shutil.copytree(tiny_bert, tmp_path / "e5-small")
    client = serve(tiny, embedding_models=[f"both={e5}+{tiny_bert}"])
    plain = load_embedding(tiny_bert, cache=False)
    for options, prefix in [({}, "query: "), ({"input_type": "search_document"}, "passage: ")]:
        reply = client.post("/v1/embeddings", json={"input": ["passage: a cold", "flu"], **options}).json()
        expected = [plain.encode(["passage: a cold", text]) for text in (prefix + "flu", "flu")]
        np.testing.assert_array_equal([item["embedding"] for item in reply["data"]], np.hstack(expected))


def test_a_bad_choice_of_models_stops_the_start(tiny, tmp_path):
    with pytest.raises(ModelError, match="no model folder"):
        create_app(Service(tiny, Settings(rerank_models=[str(tmp_path / "missing")])))
    with pytest.raises(InputError, match="same name"):
        create_app(Service(tiny, Settings(embedding_models=["a=random:4", "a=random:8"])))
