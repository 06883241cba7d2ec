#!/usr/bin/env bash
# Trials that `cargo test` cannot make: they need Git LFS, and one needs root. ENCYCLO names the program.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export HOME=$scratch XDG_CONFIG_HOME=$scratch GIT_CONFIG_GLOBAL=$scratch/settings GIT_CONFIG_NOSYSTEM=1
git config --global user.name Researcher
git config --global user.email researcher@example.org
git config --global init.defaultBranch main
git lfs install --skip-repo >/dev/null

encyclo() { "$ENCYCLO" "$@"; }
commit() { git add -A && git commit -qm Work; }

# Runs encyclo, and checks its status and that it says these words.
expect() {
  local wanted=$1 words=$2 status=0 said
  shift 2
  said=$(encyclo "$@" 2>&1) || status=$?
  [[ $status == "$wanted" && $said == *"$words"* ]] && return
  printf 'encyclo %s ended %s; wanted %s and "%s":\n%s\n' "$*" "$status" "$wanted" "$words" "$said" >&2
  return 1
}

# Makes a repository with a project and the draft `s`, which reads the given input, and enters it.
start() {
  git init -q project
  cd project
  encyclo init 2>/dev/null
  mkdir ledger
  printf 'title = "Gain"\n[inputs]\nr = "%s"\n[[criterion]]\nid = "gain"\ntest = "r.gain > 1"\n' "$1" >ledger/s.toml
}

# Commits a failing and then a passing result in the given repository, and records each.
record_twice() {
  local gain
  for gain in 0 2; do
    (cd "$1" && echo "{\"gain\": $gain}" >r.json && commit)
    expect 0 Recorded record s
    commit
  done
}

rows_stay_out_of_lfs() {
  git init -q project
  git -C project lfs track '*.jsonl' '*.toml' '*.pack' '*.json' >/dev/null
  start r.json
  expect 0 Sealed seal s
  commit
  expect 0 vendor vendor
  commit
  [[ $(git lfs ls-files --name-only) != *ledger/* ]]
}

rows_in_lfs_are_pointed_out_and_the_hint_frees_them() {
  start r.json
  git lfs track '*.jsonl' >/dev/null
  expect 0 'ledger/** !filter !diff !merge !text' seal s
  commit
  record_twice .
  git clone -q "file://$PWD" ../reader
  expect 1 'are in Git LFS' -C ../reader audit --deny history-incomplete
  printf 'ledger/** !filter !diff !merge !text\nledger/*.jsonl merge=union eol=lf\n' >>.gitattributes
  git add --renormalize .
  commit
  git show HEAD:ledger/s.jsonl | cmp - ledger/s.jsonl
  expect 0 '' audit --strict
}

the_ci_recipe_gets_earlier_results() {
  start r.json
  git lfs track '*.json' >/dev/null
  expect 0 Sealed seal s
  commit
  record_twice .
  git clone -q "file://$PWD" ../job
  cd ../job
  expect 1 'git lfs fetch --all' build
  git lfs fetch --all >/dev/null 2>&1
  expect 0 '' build --locked --deny history-incomplete
}

fetch_gets_earlier_results() {
  git init -q lab
  (cd lab && git lfs track '*.json' >/dev/null && commit)
  start lab/r.json
  printf '[repos]\nlab = { path = "../lab", url = "file://%s/remote" }\n' "${PWD%/*}" >entries.toml
  expect 0 Sealed seal s
  commit
  record_twice ../lab
  expect 0 '' update
  mv ../lab ../remote
  expect 0 '' fetch
  expect 0 '' build --locked --deny history-incomplete
}

another_users_repository_is_read_where_git_trusts_it() {
  ((EUID == 0)) || { echo '  skipped: only root can give a folder away' && return; }
  start r.json
  expect 0 Sealed seal s
  commit
  cp ledger/s.toml ledger/t.toml
  git config safe.directory '*'
  chown -R 4321 .
  expect 1 safe.directory seal t
  GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=safe.directory GIT_CONFIG_VALUE_0=$PWD expect 0 '' audit --strict
  git config --file ../trusting safe.directory "${PWD%/*}/*"
  GIT_CONFIG_GLOBAL=$PWD/../trusting expect 0 '' audit --strict
  GIT_CONFIG_SYSTEM=$PWD/../trusting GIT_CONFIG_NOSYSTEM=0 expect 0 '' audit --strict
  GIT_CONFIG_SYSTEM=$PWD/../trusting expect 1 '' audit --strict
}

for trial in rows_stay_out_of_lfs rows_in_lfs_are_pointed_out_and_the_hint_frees_them the_ci_recipe_gets_earlier_results \
  fetch_gets_earlier_results another_users_repository_is_read_where_git_trusts_it; do
  echo "$trial"
  mkdir "$trial"
  (
    cd "$trial"
    "$trial"
  )
done
