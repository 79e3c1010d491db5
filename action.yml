name: cartographer
description: Map the repository for newcomers, check that its committed map is current, or review a pull request.
branding:
  icon: map
  color: blue

inputs:
  path:
    description: The folder to map, relative to the workspace.
    default: .
  output:
    description: Files to write, or to check, one a line. The suffix picks the format.
    default: ""
  check:
    description: If "true", leave the output files alone and fail when one is stale.
    default: "false"
  summary:
    description: If "true", add the map to the job's summary.
    default: "true"
  diff:
    description: If "true", add what a pull request changes to the job's summary. It needs fetch-depth 0.
    default: "false"
  comment:
    description: If "true", also keep the diff in one comment. It needs write access to pull requests.
    default: "false"
  fail-on:
    description: Fail if the diff has any of these, separated by spaces - broken, cycles, untested.
    default: ""
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}
  artifact:
    description: The name under which the HTML page is uploaded. Empty for no upload.
    default: onboarding-map

outputs:
  page:
    description: The path of the HTML page, which is alone in its folder.
    value: ${{ steps.map.outputs.page }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install cartographer
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # -I keeps the repository's own modules from being imported.
        "$PYTHON" -I -m pip install --quiet --target "$RUNNER_TEMP/cartographer" "$GITHUB_ACTION_PATH"

    - id: diff
      name: Review the change
      if: >-
        github.event.pull_request
        && (inputs.diff == 'true' || inputs.comment == 'true' || inputs.fail-on != '')
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        MAP_PATH: ${{ inputs.path }}
        DIFF_RANGE: ${{ github.event.pull_request.base.sha }}...${{ github.event.pull_request.head.sha }}
        DIFF_FAIL_ON: ${{ inputs.fail-on }}
      run: |
        read -ra gates <<< "$DIFF_FAIL_ON"
        arguments=(diff "$DIFF_RANGE" -C "$MAP_PATH" --markdown)
        for gate in "${gates[@]}"; do arguments+=(--fail-on "$gate"); done
        report="$(mktemp "$RUNNER_TEMP/diff.XXXXXX")"
        status=0
        PYTHONPATH="$RUNNER_TEMP/cartographer" "$PYTHON" -P -m cartographer "${arguments[@]}" \
          > "$report" || status=$?
        cat "$report" >> "$GITHUB_STEP_SUMMARY"
        if [[ -s $report ]]; then echo "report=$report" >> "$GITHUB_OUTPUT"; fi
        exit "$status"

    - id: comment
      name: Comment on the pull request
      if: ${{ !cancelled() && inputs.comment == 'true' && steps.diff.outputs.report != '' }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        MAP_PATH: ${{ inputs.path }}
        DIFF_REPORT: ${{ steps.diff.outputs.report }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
      run: |
        # The next push updates the comment that starts with this line and that this token wrote.
        export MARKER="<!-- cartographer:diff $MAP_PATH -->"
        { echo "$MARKER"; cat "$DIFF_REPORT"; } > "$DIFF_REPORT.md"
        issues="repos/$GITHUB_REPOSITORY/issues"
        ours='[.comments[] | select(.viewerDidAuthor and (.body | startswith(env.MARKER))).url][0]'
        post() {
          url=$(gh pr view "$PULL_REQUEST" -R "$GITHUB_REPOSITORY" --json comments --jq "$ours") || return
          if [[ $url == *#issuecomment-* ]]; then
            gh api --silent -X PATCH "$issues/comments/${url##*-}" -F "body=@$DIFF_REPORT.md"
          else
            gh api --silent -X POST "$issues/$PULL_REQUEST/comments" -F "body=@$DIFF_REPORT.md"
          fi
        }
        post || echo "::warning::No comment was written: the token needs pull-requests: write, which a fork's lacks."

    - id: map
      name: Map the repository
      # A failed gate should not cost the map.
      if: ${{ !cancelled() && (success() || steps.diff.outcome == 'failure') }}
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        # Inputs arrive as variables, so that none is ever read as shell code.
        MAP_PATH: ${{ inputs.path }}
        MAP_OUTPUT: ${{ inputs.output }}
        MAP_CHECK: ${{ inputs.check }}
        MAP_SUMMARY: ${{ inputs.summary }}
      run: |
        cartographer() {
          PYTHONPATH="$RUNNER_TEMP/cartographer" "$PYTHON" -P -m cartographer "$@" -- "$MAP_PATH"
        }

        # The page and the summary are read far from the checkout, so they link to this commit.
        prefix=$(git -C "$MAP_PATH" rev-parse --show-prefix 2>/dev/null || true)
        link="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_SHA/$prefix{path}#L{line}"
        page="$(mktemp -d "$RUNNER_TEMP/map.XXXXXX")/index.html"
        cartographer --link "$link" -o "$page"
        echo "page=$page" >> "$GITHUB_OUTPUT"
        if [[ $MAP_SUMMARY == true ]]; then
          cartographer --link "$link" >> "$GITHUB_STEP_SUMMARY"
        fi

        arguments=()
        while read -r file; do
          if [[ -n $file ]]; then arguments+=(-o "$file"); fi
        done <<< "$MAP_OUTPUT"
        if [[ $MAP_CHECK == true ]]; then arguments+=(--check); fi
        if (( ${#arguments[@]} )); then cartographer "${arguments[@]}"; fi

    - name: Upload the page
      if: ${{ !cancelled() && inputs.artifact != '' && steps.map.outputs.page != '' }}
      uses: actions/upload-artifact@v5
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.map.outputs.page }}
