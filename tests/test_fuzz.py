"""A slice of benchmarks/fuzz.py, and the kinds of fault that it has found."""

import pytest
from fuzzing import TARGETS, try_case
from hooking import answer, last_firing

from curator.workspace.document import parse_document


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.__name__)
def test_mutated_input_raises_nothing(target, tmp_path):
    for seed in range(TARGETS[target]):
        try_case(target, seed, tmp_path / str(seed))


@pytest.mark.parametrize("tag", ["timestamp", "bool", "int", "float", "binary", "set", "omap"])
@pytest.mark.parametrize("value", ["a", "''"])
def test_a_yaml_tag_on_the_wrong_value_costs_no_entry(tag, value):
    document = parse_document("MEMORY.md", f"---\nday: !!{tag} {value}\n---\n- Mei signs.\n")
    assert [entry.body for entry in document.entries] == ["Mei signs."]


def test_a_folder_that_no_file_system_could_name_is_no_workspace():
    assert not answer("hermes", {"hook_event_name": "pre_llm_call", "cwd": "/\ud800"})
    assert last_firing().reason == "no memory"
