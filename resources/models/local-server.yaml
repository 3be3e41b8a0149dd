# Any OpenAI-compatible server, such as llama.cpp, vLLM, Ollama or LM Studio.
# After openai/, write the name that the server gives its model.
model: openai/local
api_base: http://localhost:8080/v1
api_key: none
max_tokens: 16384
max_parallel_requests: 1
