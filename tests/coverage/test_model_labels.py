import hashlib

from tests.servers import ChatServer
from transect.judging.model import prompt_for
from transect.judging.scales import GRAMMAR
from transect.judging.tasks import Task
from transect.methods.coverage.model_labels import model_labels
from transect.systems.journal import open_journal
from transect.systems.results import Batch


def test_labels_that_version_1_saved_are_not_paid_for_again(tmp_path):
    old, new = (Task(GRAMMAR.name, "item", "A cat.", text) for text in ("Un gato.", "Gato."))
    with ChatServer(lambda _: "Answer: 1") as server:
        name = f"mock at {server.url}/v1, temperature 0"
        key = int.from_bytes(hashlib.sha256(prompt_for(old).encode()).digest()[:16])
        open_journal(tmp_path, "judge", name, ["labels", name], 0, False).append(
            Batch({key: "0.0"})
        )
        labels = model_labels(server.spec, [old, new], tmp_path)
    assert labels == {("item", "A cat.", "Un gato."): 0, ("item", "A cat.", "Gato."): 1}
    assert len(server.requests) == 1
