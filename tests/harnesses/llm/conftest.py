import pytest

from harnesses.llm.budget import Budget
from harnesses.llm.client import Client


@pytest.fixture
def records():
    return []


@pytest.fixture
def client(model_server, records):
    def make(form="chat", budget=None, **settings):
        return Client(model_server.model(form, **settings), budget or Budget(), records.append)

    return make
