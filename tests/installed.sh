#!/usr/bin/env bash
# Tries an installed encyclo outside the checkout: the example with its proof, then one study from plan to paper.
# Usage: tests/installed.sh PROGRAM   where PROGRAM is an absolute path. It needs git, mktemp, mkdir, cat, grep and rm.
set -euo pipefail

program=$1
scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
export GIT_AUTHOR_NAME=Researcher GIT_AUTHOR_EMAIL=researcher@example.org
export GIT_COMMITTER_NAME=$GIT_AUTHOR_NAME GIT_COMMITTER_EMAIL=$GIT_AUTHOR_EMAIL
commit() { git add -A && git commit --quiet --no-gpg-sign -m "$1"; }

cd "$scratch"
"$program" --version
"$program" init demo --example
"$program" -C demo build --strict --proof
"$program" verify demo/site
"$program" inspect demo >/dev/null

# A project below the top of its repository, in a folder with a space and an accent.
git init --quiet lab
"$program" init "lab/une étude"
cd "lab/une étude"
mkdir -p ledger results/runs
cat >ledger/gain.toml <<'END'
title = "Reranking raises recall"

[inputs]
runs = "une étude/results/runs/*.json"

[[criterion]]
id = "gain"
text = "Recall rises by two points on average."
test = "mean(r.gain for r in runs) >= 0.02"
END
cat >>entries.toml <<'END'

[[entry]]
id = "reranker"
title = "Reranker"
studies = ["gain"]
data = { runs = { study = "gain", input = "runs" } }
values = { gain = "mean(r.gain for r in runs) :.3f" }
END
"$program" seal gain
commit "Seal the study"
echo '{"gain": 0.031}' >results/runs/1.json
echo '{"gain": 0.039}' >results/runs/2.json
commit "Run the study"
"$program" record gain
commit "Record the study"
"$program" gate gain
"$program" build --strict
test -s site/index.html
test -z "$(git status --porcelain)"
"$program" export values --out paper/numbers.tex
grep -q '0\.035' paper/numbers.tex
grep -q 'prospective' paper/numbers.tex
