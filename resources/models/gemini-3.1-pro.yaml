model: gemini/gemini-3.1-pro-preview
max_tokens: 65536
reasoning_effort: high
