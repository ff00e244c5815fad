# yaml-language-server: $schema=../src/theseus_guard/config.schema.json
version: 1
areas:  # in the order of the layers: each imports only those below it
  - {name: hooks, paths: [/hooks/]}
  - {name: action, paths: [/action/]}
  - {name: cli, paths: [/src/theseus_guard/cli/, /src/theseus_guard/__main__.py]}
  - {name: formats, paths: [/src/theseus_guard/formats/]}
  - {name: judge, paths: [/src/theseus_guard/judge/]}
  - name: gate
    paths:
      - /src/theseus_guard/gate.py
      - /src/theseus_guard/report.py
      - /src/theseus_guard/backtest.py
      - /src/theseus_guard/survey.py
  - {name: checks, paths: [/src/theseus_guard/checks/]}
  - {name: measures, paths: [/src/theseus_guard/measures/]}
  - {name: repo, paths: [/src/theseus_guard/repo/]}
  - {name: languages, paths: [/src/theseus_guard/languages/]}
  - {name: base, paths: ["/src/theseus_guard/*.py"]}
