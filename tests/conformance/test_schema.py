import json
from dataclasses import MISSING, fields, is_dataclass
from importlib.resources import files

import pytest
from jsonschema import Draft202012Validator

from tests.conformance.results import NUMBERS, PARTS, result
from treeproof import result as model
from treeproof.result import ClauseResult

SCHEMA = json.loads(files("treeproof").joinpath("result.schema.json").read_text(encoding="utf-8"))
VALIDATOR = Draft202012Validator(SCHEMA)


def test_the_schema_is_a_schema():
    assert Draft202012Validator(Draft202012Validator.META_SCHEMA).is_valid(SCHEMA)


@pytest.mark.parametrize("record", list(filter(is_dataclass, vars(model).values())))
def test_the_schema_has_the_fields_of_the_model(record):
    schema = SCHEMA if record is model.Result else SCHEMA["$defs"][record.__name__]
    assert set(schema["properties"]) == {field.name for field in fields(record)}
    essential = {f.name for f in fields(record) if f.default is f.default_factory is MISSING}
    assert essential <= set(schema["required"])


def test_every_clause_and_variant_is_admitted():
    everything = result(*(ClauseResult(*part, "pass") for part in PARTS))
    assert list(VALIDATOR.iter_errors(everything.to_json())) == []


@pytest.mark.parametrize(
    "wrong",
    [
        result(verdict="ok"),
        result(spec="2.0"),
        result(ClauseResult("split.best", NUMBERS, "xfail")),
        result(ClauseResult("split.best", "numeric", "pass")),
    ],
)
def test_a_wrong_value_is_refused(wrong):
    assert not VALIDATOR.is_valid(wrong.to_json())
