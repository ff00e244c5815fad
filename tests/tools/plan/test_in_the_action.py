"""The comment on a pull request scores its ticket."""

from action.job import pull_request, run_action
from action.reader import Page
from action.standin import serving

TICKET = ".theseus/tickets/one.md"


def test_the_comment_scores_the_prediction_of_the_base(shop):
    ticket = shop.run("ticket", shop.target())
    base = shop.repo.commit({TICKET: ticket})
    edited = {TICKET: ticket.replace("sites: 1", "sites: 2")}
    head = shop.repo.commit(shop.gathered("api/views.py", "jobs/sweep.py") | edited)
    with serving() as hub:
        assert run_action(hub, shop.repo, pull_request(base, head)).code == 0
        (comment,) = hub.bodies()
    assert "expected 1, got 2" in Page(comment).prose
    assert "This change edits its own prediction: `sites 1 → 2`." in comment
