- id: encyclo-audit
  name: encyclo audit
  description: Refuse a commit that would leave the project with an error, such as an edited plan or a lost row
  # Evidence is read from commits, so an audit of the working tree would refuse a result and the entry that cites it,
  # when both are in one commit. This audits a trial commit, which no branch ever holds.
  entry: |
    sh -ec '
    index=$(mktemp)
    trap "rm -f \"$index\"" EXIT
    cp -p "$(git rev-parse --git-path index)" "$index"
    tree=$(export GIT_INDEX_FILE="$index" && git add --update && git write-tree)
    merged=$(cat "$(git rev-parse --git-path MERGE_HEAD)" 2>/dev/null || true)
    parents=
    for parent in $(git rev-parse --quiet --verify HEAD) $merged; do parents="$parents -p $parent"; done
    trial=$(git -c user.name=encyclo -c user.email=encyclo@invalid commit-tree -m "Trial commit" $parents "$tree")
    encyclo audit --at "$trial" "$@"
    ' encyclo-audit
  language: system
  pass_filenames: false
  # A deleted ledger file matches no pattern of files.
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
