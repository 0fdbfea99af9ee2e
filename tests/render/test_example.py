import json
from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]


def test_the_example_has_no_outputs_runs_in_a_kernel_and_stays_small():
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": ROOT}}).execute()
    shown = [output.get("data", {}) for cell in code for output in cell.outputs]
    assert sum("lstt-card" in data.get("text/html", "") for data in shown) == 5
    assert sum("application/vnd.plotly.v1+json" in data for data in shown) == 2
    assert len(json.dumps(notebook)) < 1_000_000
