import inspect
import re

import pytest

import zoctree


@pytest.mark.parametrize("page", ["docs/bindings.md", "README.md"])
def test_the_snippets_run(repository, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    snippets = re.findall(r"```python\n(.*?)```", (repository / page).read_text(), re.DOTALL)
    assert snippets
    for snippet in snippets:
        exec(snippet, {})  # noqa: S102


def test_the_c_snippet_is_the_example_that_cmake_runs(repository):
    example = (repository / "bindings/c/examples/nearest.c").read_text()
    assert f"```c\n{example}```" in (repository / "docs/bindings.md").read_text()


def test_everything_public_has_a_docstring():
    items = [getattr(zoctree, name) for name in zoctree.__all__ if name != "NONE"]
    for owner in list(filter(inspect.isclass, items)):
        members = (getattr(owner, name) for name in vars(owner) if not name.startswith("_"))
        items += [it for it in members if inspect.isroutine(it) or inspect.isgetsetdescriptor(it)]
    assert [item for item in items if not item.__doc__] == []
