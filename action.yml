name: Theseus Guard
description: Stops copied functions, new knots and lost reasons, and says in one comment what a change did.
branding:
  icon: anchor
  color: blue

inputs:
  comment:
    description: When to comment on a pull request (always, on-findings or never).
    default: always
  inline-comments:
    description: Whether to comment on the offending lines as well (true or false).
    default: "true"
  report-only:
    description: If true, a blocking finding is reported and the job passes.
    default: "false"
  token:
    description: The token that posts the comments. It needs write access to pull requests.
    default: ${{ github.token }}
  working-directory:
    description: Where the repository is checked out, relative to the workspace.
    default: "."

outputs:
  verdict:
    description: pass, block or error. It is block in report-only mode too.
    value: ${{ steps.judge.outputs.verdict || 'error' }}
  blocking:
    description: The number of blocking findings.
    value: ${{ steps.judge.outputs.blocking }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.judge.outputs.warnings }}
  accepted:
    description: The number of findings that this change accepts.
    value: ${{ steps.judge.outputs.accepted }}
  verbatim-share:
    description: The verbatim share in percent; empty when there is nothing to count.
    value: ${{ steps.judge.outputs.verbatim-share }}
  json-path:
    description: The path of the whole report as JSON.
    value: ${{ steps.judge.outputs.json-path }}
  markdown-path:
    description: The path of the report as Markdown.
    value: ${{ steps.judge.outputs.markdown-path }}
  sarif-path:
    description: The path of the findings as SARIF 2.1.0.
    value: ${{ steps.judge.outputs.sarif-path }}
  survey-path:
    description: On a schedule, the path of the survey as one HTML page.
    value: ${{ steps.judge.outputs.survey-path }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.11 - 3.13"
        update-environment: false # the job keeps its own Python

    # Without `unset` and -I, the job's settings or a file in the checkout could stand in for a module.
    # With `update-environment: false`, nothing tells that Python where its libpython is. It finds it by itself only
    # on GitHub's own machines, outside a container.
    - id: environment
      name: Name the environment
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        unset PYTHONPATH PYTHONHOME
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -I "$GITHUB_ACTION_PATH/action/install.py" key >> "$GITHUB_OUTPUT"

    - id: installed
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/theseus-venv
        key: theseus-venv-${{ steps.environment.outputs.key }}

    - name: Install Theseus Guard
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        unset PYTHONPATH PYTHONHOME
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -I "$GITHUB_ACTION_PATH/action/install.py" install

    - if: ${{ steps.installed.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/theseus-venv
        key: theseus-venv-${{ steps.environment.outputs.key }}

    - id: cache
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/theseus-cache
        key: theseus-${{ runner.os }}-${{ github.sha }}
        restore-keys: theseus-${{ runner.os }}-

    # The script sets PATH for itself only; Windows calls the folder Scripts.
    - id: judge
      name: Judge the change
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        NoDefaultCurrentDirectoryInExePath: "1" # or Windows would look for a program in the checkout first
        GITHUB_TOKEN: ${{ github.token }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_INLINE_COMMENTS: ${{ inputs.inline-comments }}
        INPUT_REPORT_ONLY: ${{ inputs.report-only }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
      run: |
        unset PYTHONPATH PYTHONHOME
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        venv=$(cd "$RUNNER_TEMP/theseus-venv" && pwd)
        THESEUS_CACHE="$RUNNER_TEMP/theseus-cache" PATH="$venv/bin:$venv/Scripts:$PATH" theseus-action

    # A step of its own, because actions/cache saves nothing when the job fails, and a block fails it.
    - if: ${{ !cancelled() && steps.judge.outputs.verdict && steps.cache.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/theseus-cache
        key: theseus-${{ runner.os }}-${{ github.sha }}
