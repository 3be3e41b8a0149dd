model: anthropic/claude-opus-4-8
max_tokens: 128000
thinking:
  type: adaptive
output_config:
  effort: high
