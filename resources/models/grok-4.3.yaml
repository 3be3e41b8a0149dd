model: xai/grok-4.3
max_tokens: 128000
extra_body:
  reasoning_effort: high
