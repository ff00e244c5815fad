# The project gates its own commits with the code in this checkout. Run `make lint` once, then `pre-commit install`.
repos:
  - repo: local
    hooks:
      - id: theseus
        name: Theseus Guard
        entry: .venv/bin/theseus-hook
        language: system
        always_run: true
        pass_filenames: false
        verbose: true
        stages: [pre-commit, pre-merge-commit, pre-push, manual]
