"""The script that calls a model's `analyze` in the sandbox, where its input files lie beside it."""

import json
import math
import pickle
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any

import numpy as np


def plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [plain(inner) for inner in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def main() -> None:
    folder = Path(__file__).parent
    data = pickle.loads((folder / "match_data.pickle").read_bytes())
    fields = (f"{key}: {getattr(value, 'shape', type(value).__name__)}" for key, value in data["seed_0"].items())
    schema = f"match_data has {', '.join(data)}. The fields of seed_0, with their shapes: {'; '.join(fields)}"
    try:
        names = runpy.run_path(str(folder / "analysis.py"), {"np": np, "math": math})
        if "analyze" not in names:
            raise NameError("the code must define analyze(match_data)")
        print(json.dumps(plain(names["analyze"](data)), default=repr))
    except Exception:
        traceback.print_exc()
        sys.exit(schema)


if __name__ == "__main__":
    main()
