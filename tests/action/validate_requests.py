"""Validates the requests of real runs against GitHub's OpenAPI description, whose path is the one argument."""

import json
import re
import sys
import tempfile
from pathlib import Path

from openapi_core import Config, OpenAPI
from openapi_core.testing import MockRequest

from action.job import pull_request, run_action
from action.samples import WITH_REASON, WITHOUT_REASON, accepted_copy, weigh
from action.standin import COMMENT, COMMENTS, GRAPHQL, INLINE, PULL, REVIEWS, RUNS, serving
from scratch import Repo

EVERY_OPERATION = {
    ("GET", COMMENTS),
    ("POST", COMMENTS),
    ("PATCH", COMMENT),
    ("DELETE", COMMENT),
    ("GET", INLINE),
    ("GET", REVIEWS),
    ("GET", PULL.rstrip("0123456789")),
    ("POST", REVIEWS),
}


def requests_of_a_pull_request(folder):
    repo = Repo.create(folder / "repo")
    ticket = "# The hatch must be shut first,\n# because the hold floods otherwise (SHIP-7).\nshut()\n"
    base = repo.commit({"pump.py": WITH_REASON, "cargo.py": weigh("weigh"), "hatch.py": ticket})
    head = repo.commit({"pump.py": WITHOUT_REASON, "deck.py": weigh("x"), "hatch.py": ticket.replace(" (SHIP-7)", "")})
    with serving() as hub:
        for _ in range(101):
            hub.add_comment("a remark", "someone")
        run_action(hub, repo, pull_request(base, head))
        hub.add_comment(hub.bodies()[0])
        run_action(hub, repo, pull_request(base, repo.commit({"deck.py": None})))
        waiting = Repo.create(folder / "waiting")
        base, *_, head = accepted_copy(waiting)
        run_action(hub, waiting, pull_request(base, head))
    return [request for request in hub.requests if request.path not in (GRAPHQL, RUNS)]  # beyond the description


def main(description):
    api = OpenAPI.from_dict(json.loads(Path(description).read_bytes()), config=Config(spec_validator_cls=None))
    with tempfile.TemporaryDirectory() as folder:
        requests = requests_of_a_pull_request(Path(folder))
    for method, path, query, body, _ in requests:
        api.validate_request(MockRequest("http://127.0.0.1", method, path, args=query, data=body or None))
    made = {(request.method, re.sub(r"\d+$", "", request.path)) for request in requests}
    if made != EVERY_OPERATION:
        sys.exit(f"these operations were not made, or not expected: {sorted(made ^ EVERY_OPERATION)}")
    print(f"ok -- {len(requests)} requests of {len(made)} operations match the description")


if __name__ == "__main__":
    main(*sys.argv[1:])
