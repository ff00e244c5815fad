from scratch import CONFIG
from theseus_guard.repo.workspace import Workspace
from theseus_guard.tools.first_map.proposal import propose

MONOREPO = {
    **{f"{name}/package.json": f'{{"name": "{name}"}}' for name in ("web", "server", "shared")},
    "web/src/page.ts": "import 'shared'\n",
    "server/src/start.ts": "import './routes/a'\nimport './log'\n",
    "server/src/log.ts": "import 'shared'\n",
    "server/src/routes/a.ts": "import '../log'\nimport '../db/a'\n",
    "server/src/db/a.ts": "export const rows = 1\n",
    "shared/src/index.ts": "export const kind = 1\n",
}


def proposed(repo):
    repo.commit(MONOREPO)
    with Workspace(str(repo.path)) as workspace:
        return "".join(f"{line}\n" for line in propose(workspace.snapshot()).lines)


def test_entry_point_logger_and_new_files_tie_no_knot(repo, verdict):
    new = {
        "server/src/worker.ts": "import './db/a'\n",
        "server/src/db/a.ts": "import '../log'\n",
        "server/src/gifts/a.ts": "import '../db/a'\n",
        "server/src/routes/b.ts": "import '../gifts/a'\n",
    }
    assert verdict({CONFIG: proposed(repo)}, new) == []


def test_offers_hold_today_and_block_once_uncommented(repo, verdict):
    text = proposed(repo)
    assert '#   - ["server"]\n#   - ["server/routes", "web"]\n#   - ["server/db", "shared"]\n' in text
    settings = text.replace("\n# ", "\n")
    assert verdict({CONFIG: settings}, {"web/src/page.ts": "import '../../server/src/db/a'\n"}) == ["block forbidden"]
