name: cartographer
description: Map the repository for newcomers, or check that its committed map is current.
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

    - id: map
      name: Map the repository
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
