"""The tools that every workspace has."""

from harnesses.agent import code, files

WORKSPACE_TOOLS = (files.list_dir, files.read_file, files.write_file, files.grep, code.run_python, code.run_bash)
