# Theseus Guard on GitLab CI. Copy this job or `include:` this file, and set THESEUS_SOURCE.
# For a note on the merge request, add the CI/CD variable THESEUS_GITLAB_TOKEN.
theseus:
  stage: test
  image: python:3.13
  needs: []
  services: []
  before_script: []
  after_script: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    THESEUS_SOURCE: "git+GIT_URL@REV"
    THESEUS_CACHE: $CI_PROJECT_DIR/.theseus-cache
  cache:
    key: theseus
    paths: [.theseus-cache]
    when: always
  script:
    - git rm -rfq --ignore-unmatch .theseus-cache # a change must not bring a cache of its own
    # Without `unset` and -I, a file in the checkout could stand in for a module.
    - unset PYTHONPATH PYTHONHOME
    - venv=$(mktemp -d)
    - python -I -m venv "$venv"
    - $venv/bin/python -I -m pip install --quiet "theseus-guard[gitlab] @ $THESEUS_SOURCE"
    - $venv/bin/theseus gitlab --report gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
