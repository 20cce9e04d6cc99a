import pytest

from tests.judging.helpers import DISTINCT_OUTPUTS, SYSTEMS
from tests.servers import ChatServer, chat_error
from transect import TransectError, campaign_status, judge_with_model
from transect.judging.model import read_reply
from transect.judging.tasks import Task


@pytest.mark.parametrize(
    ("reply", "value"),
    [
        ("No errors that I can see.\n**Answer:** Yes.", 1),
        ("Yes and no.", None),
        ("Answer: yes / no", None),
    ],
)
def test_only_a_plain_answer_is_read(reply, value):
    answer = read_reply(reply, Task("yes-no", "1", "a", "b"))
    assert (answer and answer.value) == value


def test_a_model_at_any_host_can_be_given_a_key(campaign, monkeypatch):
    db = campaign().db
    with ChatServer(lambda prompt: "Answer: 50", key="s3cret-0123456789") as server:
        with pytest.raises(TransectError, match="TRANSECT_JUDGE_KEY"):
            judge_with_model(server.spec, db)
        monkeypatch.setenv("TRANSECT_JUDGE_KEY", server.key)
        assert judge_with_model(server.spec, db).answered == DISTINCT_OUTPUTS


def test_a_model_that_takes_no_temperature_can_judge(campaign):
    class Reasoning(ChatServer):
        def respond(self, request):
            if "temperature" in request.body:
                return chat_error(400, "Unsupported value: 'temperature'")
            return super().respond(request)

    db = campaign().db
    with Reasoning(lambda prompt: "Answer: 50") as server:
        assert judge_with_model(server.spec, db).answered == DISTINCT_OUTPUTS
        assert judge_with_model(server.spec, db).answered == 0


def test_a_model_that_fails_on_every_request_is_an_error(campaign):
    broken = ChatServer(lambda prompt: chat_error(400, "no such parameter"))
    with broken, pytest.raises(TransectError, match=r"fails on every request.*no such parameter"):
        judge_with_model(broken.spec, campaign().db)


def test_a_models_answers_stay_apart_from_peoples(campaign):
    judges = campaign()

    def reply(prompt):
        return f"Answer: {80 if any(text in prompt for text in SYSTEMS['sturdy']) else 40}"

    with ChatServer(reply) as server:
        assert judge_with_model(server.spec, judges.db).answered == DISTINCT_OUTPUTS
        assert judge_with_model(server.spec, judges.db).answered == 0
        assert len(server.requests) == DISTINCT_OUTPUTS
        assert not any("sturdy" in request.prompt for request in server.requests)
    assert "systems" not in campaign_status(judges.db).findings.to_data()
    judges[0].finish()
    status = campaign_status(judges.db)
    results = status.findings.to_data()
    (labelled,) = results["model_labelled"].values()
    assert results["systems"][0]["scores"]["human"]["value"] == 90
    assert labelled["systems"][0]["scores"]["model-labelled"]["value"] == 80
    assert status.tally.models[0].with_people.tasks == DISTINCT_OUTPUTS
    assert status.tally.agreement.tasks == 0
