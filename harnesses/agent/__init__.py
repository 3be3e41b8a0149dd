"""The tool loop: running a model's tool calls in its workspace, whatever it is making."""
