"""Reading a model's reply: its sections, thinking and tool calls."""
