import nbformat
import pytest

from companion.authoring.recording import _tidy, run_notebook


@pytest.mark.slow
def test_a_loop_that_stops_early_leaves_nothing_on_the_page(tmp_path):
    code = """
import time, chapter_code.display
from chapter_code._core.progress import progress
for steps, pause in [(iter(range(9)), 0), (range(9), 0.9)]:
    for step in progress(steps, "work"):
        time.sleep(pause)
        if step == 2:
            break
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    run_notebook(notebook, tmp_path / "page.ipynb")
    assert len(notebook.cells[0].outputs) == 1  # the slow loop's bar
    _tidy(notebook.cells[0])
    assert notebook.cells[0].outputs == []


@pytest.mark.slow
@pytest.mark.parametrize("style", ["", "import chapter_code.display"])
def test_quick_work_makes_no_widget_and_slow_work_shows_its_count(tmp_path, style):
    """Jupyter drops a flood of messages, and with it the output of the cell."""
    code = f"""
{style}
import ipywidgets
from chapter_code._core import progress
made = []
ipywidgets.Widget.on_widget_constructed(made.append)
for _ in range(300):
    assert list(progress.progress("abc", "quick")) == ["a", "b", "c"]
assert not made
progress.DELAY = progress.INTERVAL = 0
with progress.progress(None, "slow", 10) as bar:
    bar.update(3)
    bar.update(4)
    [shown] = (widget for widget in made if isinstance(widget, ipywidgets.FloatProgress))
    assert (shown.value, shown.max) == (7, 10)
assert shown.bar_style != "danger"
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    run_notebook(notebook, tmp_path / "page.ipynb")
    assert len(notebook.cells[0].outputs) == 1
