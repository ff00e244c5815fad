version: 1
areas:
  - name: desk
    paths: ["desk/"]
  - name: fees
    paths: ["fees/"]
exclude: ["old/"]
include_tests: false
rules: {similar: off}
duplicates:
  min_statements: 5
  min_tokens: 40
  parallel:
    - {paths: ["desk/commands/"], reason: one for each command}
reasons:
  tickets: ['LIB-\d+']
rank:
  test: pytest --junitxml={junit}
  mutation: cat score.json
  order: [green, passed, mutation, lines]
  timeout: 60
