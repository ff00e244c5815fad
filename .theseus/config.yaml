# yaml-language-server: $schema=../src/theseus_guard/config.schema.json
version: 1
areas:  # in the order of the layers: each imports only those below it
  - {name: hooks, paths: [/hooks/]}
  - {name: action, paths: [/action/]}
  - {name: cli, paths: [/src/theseus_guard/cli/, /src/theseus_guard/__main__.py]}
  - {name: agents, paths: [/src/theseus_guard/agents/]}
  - {name: editor, paths: [/src/theseus_guard/editor/]}
  - {name: review, paths: [/src/theseus_guard/review/]}
  - {name: api, paths: [/src/theseus_guard/api.py]}
  - {name: tools, paths: [/src/theseus_guard/tools/]}
  - {name: console, paths: [/src/theseus_guard/console/]}
  - {name: output, paths: [/src/theseus_guard/output/]}
  - {name: report, paths: [/src/theseus_guard/report/]}
  - {name: gate, paths: [/src/theseus_guard/gate/]}
  - {name: rules, paths: [/src/theseus_guard/rules/]}
  - {name: ledger, paths: [/src/theseus_guard/ledger/]}
  - {name: repo, paths: [/src/theseus_guard/repo/]}
  - {name: source, paths: [/src/theseus_guard/source/]}
  - {name: base, paths: ["/src/theseus_guard/*.py"]}
