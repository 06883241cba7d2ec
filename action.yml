name: encyclo
description: Audit an encyclo project with its whole history, summarise what changed, and build its site
branding:
  icon: book-open
  color: blue

inputs:
  path:
    description: The folder of entries.toml
    default: "."
  encyclo:
    description: The program to run. By default the one on the PATH, or else one built from this action's source
    default: ""
  base:
    description: The branch or commit to compare with. By default the pull request's base, or the commit before a push
    default: ""
  strict:
    description: Whether warnings fail the job too
    default: "false"
  deny:
    description: Codes of findings that fail the job, separated by commas or spaces
    default: history-incomplete
  locked:
    description: Whether a repository that encyclo.lock does not pin is an error
    default: "true"
  summary:
    description: A file for a copy of the changes as Markdown, to post as a comment
    default: ""
  sarif:
    description: A file to write the findings to, as SARIF
    default: ""
  site:
    description: A folder to build the site in, if the audit passes
    default: ""
  proof:
    description: Whether the site carries a proof, which publishes each cited file whole
    default: "false"

# Inputs reach the scripts through `env` alone, so a branch's name or an input can never become a command.
runs:
  using: composite
  steps:
    - name: Install encyclo
      shell: bash
      env:
        PROGRAM: ${{ inputs.encyclo }}
      run: |
        root=$RUNNER_TEMP/encyclo
        if [[ -n $PROGRAM ]]; then
          found=$(command -v -- "$PROGRAM") || { echo "::error::The input encyclo names no program."; exit 1; }
          [[ $found == /* ]] || found=$PWD/$found
          mkdir -p "$root/bin"
          [[ $found -ef $root/bin/encyclo ]] || ln -sf "$found" "$root/bin/encyclo"
        elif command -v encyclo; then
          exit 0
        else
          command -v cargo || { echo "::error::Install encyclo, or Rust to build it with, in an earlier step."; exit 1; }
          # From the action's folder, so that the project's own settings for Rust play no part.
          cd "$GITHUB_ACTION_PATH"
          cargo install --locked --path . --root "$root"
        fi
        echo "$root/bin" >>"$GITHUB_PATH"

    - name: Fetch the whole history
      shell: bash
      env:
        PROJECT: ${{ inputs.path }}
      run: |
        cd -- "$PROJECT"
        # What cannot be fetched is left to the audit, which reports it in the summary.
        lacks() { echo "::warning::Could not fetch $1."; }
        branches='+refs/heads/*:refs/remotes/origin/*'
        if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
          git fetch --quiet --tags --unshallow origin "$branches" || lacks "the history"
        fi
        if [[ $(git config remote.origin.promisor) == true ]]; then
          git fetch --quiet --refetch --no-filter origin "$branches" "$(git rev-parse HEAD)" || lacks "earlier files"
        fi
        if [[ -n $(git log -1 --format=%H -G 'filter=lfs' -- ':(top,glob)**/.gitattributes') ]]; then
          { git lfs install --local --skip-repo && git lfs fetch --all origin && git lfs checkout; } || lacks "Git LFS content"
        fi
        # The runner obeys `::` at the start of a line, and encyclo quotes the project's text.
        pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$pause"
        status=0
        encyclo fetch 2>&1 || status=$?
        echo "::$pause::"
        ((status == 0)) || lacks "every repository of the project"

    - name: Audit, summarise and build
      shell: bash
      env:
        PROJECT: ${{ inputs.path }}
        BASE: ${{ inputs.base }}
        STRICT: ${{ inputs.strict }}
        DENY: ${{ inputs.deny }}
        LOCKED: ${{ inputs.locked }}
        SUMMARY: ${{ inputs.summary }}
        SARIF: ${{ inputs.sarif }}
        SITE: ${{ inputs.site }}
        PROOF: ${{ inputs.proof }}
        BEFORE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        exec 2>&1
        work=$(mktemp -d "$RUNNER_TEMP/encyclo-XXXXXX")
        pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$pause"
        trap 'echo "::$pause::"' EXIT
        # Indented, any text is a block of code.
        quoted() { echo; awk '{ size += length($0) + 5 } size < 100000 { print "    " $0; next } { print "    [cut]"; exit }' "$1"; echo; }
        has_commit() { git -C "$PROJECT" rev-parse --quiet --verify --end-of-options "$1^{commit}" >/dev/null; }
        for switch in "$STRICT" "$LOCKED" "$PROOF"; do
          [[ $switch =~ ^(true|false|)$ ]] || { echo "The inputs strict, locked and proof take true or false."; exit 2; }
        done

        checks=()
        [[ $STRICT != true ]] || checks+=(--strict)
        [[ $LOCKED != true ]] || checks+=(--locked)
        set -f
        for code in ${DENY//,/ }; do checks+=("--deny=$code"); done
        status=0
        encyclo -C "$PROJECT" audit "${checks[@]}" >"$work/audit" 2>&1 || status=$?
        cat "$work/audit"

        dots=... forced=
        if [[ -n $BASE ]]; then
          # A job's clone has other branches only under `origin/`.
          has_commit "$BASE" || ! has_commit "origin/$BASE" || BASE=origin/$BASE
        elif [[ -n $GITHUB_BASE_REF ]]; then
          BASE=origin/$GITHUB_BASE_REF
        elif [[ $BEFORE =~ ^[0-9a-f]+$ && ! $BEFORE =~ ^0+$ ]]; then
          BASE=$BEFORE
          has_commit "$BASE" || git -C "$PROJECT" fetch --quiet origin "$BASE" || true
          # What a forced push took away lies after the merge base, where three dots would not look.
          git -C "$PROJECT" merge-base --is-ancestor "$BASE" HEAD 2>/dev/null || dots=.. forced=true
        elif [[ -n $DEFAULT_BRANCH ]]; then
          BASE=origin/$DEFAULT_BRANCH
        fi
        if [[ -z $BASE ]]; then
          printf '## encyclo\n\nThere is no base to compare with.\n' >"$work/changes"
        elif ! encyclo -C "$PROJECT" diff --markdown -- "$BASE${dots}HEAD" >"$work/changes" 2>"$work/why"; then
          { printf '## encyclo\n\n**The changes could not be listed.**\n'; quoted "$work/why"; } >"$work/changes"
        fi
        if [[ -n $forced ]]; then
          said="**This push looks forced:** the commit before it is not among its ancestors here."
          printf '%s\n\n%s\n' "$said" "$(cat "$work/changes")" >"$work/forced"
          mv -f -- "$work/forced" "$work/changes"
        fi
        {
          cat "$work/changes"
          if ((status == 0)); then printf '\n### The audit passed\n'; else printf '\n### The audit failed\n'; fi
          quoted "$work/audit"
        } >>"$GITHUB_STEP_SUMMARY"

        if [[ -n $SUMMARY ]]; then
          mkdir -p -- "$(dirname -- "$SUMMARY")"
          mv -f -- "$work/changes" "$SUMMARY"
        fi
        if [[ -n $SARIF ]]; then
          # Its status and its messages are those of the audit above.
          encyclo -C "$PROJECT" audit --sarif "${checks[@]}" >"$work/sarif" 2>/dev/null || true
          mkdir -p -- "$(dirname -- "$SARIF")"
          [[ ! -s $work/sarif ]] || mv -f -- "$work/sarif" "$SARIF"
        fi
        ((status == 0)) || exit "$status"

        if [[ -n $SITE ]]; then
          [[ $SITE == /* || $SITE == ?:* ]] || SITE=$PWD/$SITE
          [[ $PROOF != true ]] || checks+=(--proof)
          encyclo -C "$PROJECT" build "${checks[@]}" --out "$SITE"
        fi
