"""Schemathesis calls every operation with valid and invalid input made from the OpenAPI document."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import status_code_conformance

from daydraft.web.access import Access
from daydraft.web.app import create_app

EXAMPLES = 6
SAMPLE_IDS = {"task_id": "t1", "template_id": "m1", "goal_id": "p1", "step_id": "s2"}


def fuzz(operation, mode, url):
    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(generation_mode=mode), st.booleans())
    def call(case, made_up_ids):
        # Behind a made-up id there is only a 404.
        if case.path_parameters and not made_up_ids:
            case.path_parameters = {
                name: SAMPLE_IDS.get(name, given) for name, given in case.path_parameters.items()
            }
        case.call_and_validate(base_url=url, checks=[not_a_server_error, status_code_conformance])

    call()


@pytest.mark.filterwarnings("ignore:Overriding standard format")
def test_no_input_causes_a_server_error_or_an_undocumented_status(url, client):
    client.post("/api/sample").raise_for_status()
    client.post("/api/turn", json={}).raise_for_status()
    schema = schemathesis.openapi.from_dict(create_app(access=Access()).openapi())
    operations = [found.ok() for found in schema.get_all_operations()]
    for operation in sorted(operations, key=lambda operation: operation.method == "delete"):
        fuzz(operation, schemathesis.GenerationMode.POSITIVE, url)
        # Any text is a valid id or search, so looking for an invalid one takes minutes and finds little.
        if any(body.media_type == "application/json" for body in operation.body):
            fuzz(operation, schemathesis.GenerationMode.NEGATIVE, url)
