name: soroprof
description: Fails a pull request that makes a Soroban contract cost more or behave otherwise, and names the lines that did it.
branding:
  icon: activity
  color: orange

inputs:
  working-directory:
    description: The folder to run in.
    default: .
  scenario:
    description: The scenario whose named calls are measured.
    default: soroprof.toml
  tests:
    description: With `true`, measure the calls of the workspace's tests in place of a scenario.
    default: "false"
  limits:
    description: Limits as `--limit` takes them, one on each line, such as `pool::swap.fee=20000`.
    default: ""
  accept:
    description: The names of unknowns to pass in spite of, as `--accept` takes them, one on each line.
    default: ""
  rev:
    description: The Git revision to compare with. By default it is the pull request's base, or the commit before a push.
    default: ""
  behaviour:
    description: With `false`, a comparison with a revision gates cost alone, for a pull request that means to change behaviour.
    default: "true"
  baseline:
    description: A committed baseline to check against, in place of a revision. By default it is `main`, if that is committed.
    default: ""
  tolerance:
    description: The rise in CPU, memory, fee or code rent, in percent, that is no regression.
    default: "0"
  filter:
    description: Measure only the calls that have this in their name.
    default: ""
  growth:
    description: With `report`, the results also have any call that will stop fitting. `check` fails on one, and `off` makes no search.
    default: report
  comment:
    description: Whether to keep a comment with the results on the pull request. It needs `pull-requests` set to `write`.
    default: "true"
  symbols:
    description: The name of an artifact for the symbols of the contracts that were built, or empty for none.
    default: soroprof-symbols
  package:
    description: The URL of a released soroprof tarball, to use in place of compiling.
    default: ""
  package-sha256:
    description: The SHA-256 of that tarball, as its release lists it.
    default: ""
  token:
    description: The token to comment with.
    default: ${{ github.token }}

outputs:
  result:
    description: passed, failed, or error if the check could not be made.
    value: ${{ steps.check.outputs.result }}
  report:
    description: The path of the results as Markdown.
    value: ${{ steps.check.outputs.report }}

runs:
  using: composite
  steps:
    # Inputs reach the scripts as variables, and are never part of a command's text.
    - name: Identify this soroprof
      id: source
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/identify.sh"'
    - name: Restore its build
      id: restored
      if: inputs.package == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.source.outputs.folder }}
        key: ${{ steps.source.outputs.key }}
    - name: Install it
      shell: bash
      env:
        FOLDER: ${{ steps.source.outputs.folder }}
        PACKAGE: ${{ inputs.package }}
        PACKAGE_SHA256: ${{ inputs.package-sha256 }}
      run: '"$GITHUB_ACTION_PATH/action/install.sh"'
    # Before the check, since a job that fails saves no cache at its end.
    - name: Keep its build
      if: inputs.package == '' && steps.restored.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.source.outputs.folder }}
        key: ${{ steps.source.outputs.key }}
    - name: Check the costs
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SCENARIO: ${{ inputs.scenario }}
        TESTS: ${{ inputs.tests }}
        LIMITS: ${{ inputs.limits }}
        ACCEPT: ${{ inputs.accept }}
        REV: ${{ inputs.rev }}
        BEHAVIOUR: ${{ inputs.behaviour }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        PUSHED_OVER: ${{ github.event.before }}
        BASELINE: ${{ inputs.baseline }}
        TOLERANCE: ${{ inputs.tolerance }}
        FILTER: ${{ inputs.filter }}
        GROWTH: ${{ inputs.growth }}
      run: '"$GITHUB_ACTION_PATH/action/check.sh"'
    - name: Export the symbols
      id: symbols
      if: ${{ !cancelled() && inputs.symbols != '' && steps.check.outputs.report }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/symbols.sh"'
    - name: Upload them
      if: ${{ !cancelled() && steps.symbols.outputs.bundle }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.symbols }}
        path: ${{ steps.symbols.outputs.bundle }}
        overwrite: true
    - name: Comment on the pull request
      if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.number && steps.check.outputs.report }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        REPORT: ${{ steps.check.outputs.report }}
        SUITE: ${{ inputs.working-directory }}/${{ inputs.scenario }} ${{ inputs.filter }}${{ inputs.tests != 'false' && ' tests' || '' }}
      run: '"$GITHUB_ACTION_PATH/action/comment.sh"'
