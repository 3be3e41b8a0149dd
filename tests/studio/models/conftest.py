from tests.model_server import model_server as model_server
