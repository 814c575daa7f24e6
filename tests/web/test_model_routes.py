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


def test_a_bad_choice_of_models_stops_the_start(tiny, tmp_path):
    with pytest.raises(ModelError, match="no model folder"):
        create_app(Service(tiny, Settings(rerank_models=[str(tmp_path / "missing")])))
    with pytest.raises(InputError, match="same name"):
        create_app(Service(tiny, Settings(embedding_models=["a=random:4", "a=random:8"])))
