#!/usr/bin/env bash
# Compiles a small paper with the file that `export values` writes. It needs TeX Live and pdftotext.
# ENCYCLO names the program, ENGINES the engines to try, and KEEP a folder for the PDFs.
# shellcheck disable=SC2016 # Dollar signs and backticks in quotes are the text under test.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export GIT_CONFIG_GLOBAL=$scratch/settings GIT_CONFIG_NOSYSTEM=1
git config --global user.name Researcher
git config --global user.email researcher@example.org
git init -qb main project
cd project

encyclo() { "$ENCYCLO" "$@" >/dev/null; }
commit() { git add -A && git commit -qm Work; }
plan() { printf 'title = "Gain"\n[inputs]\nm = "m.json"\n[[criterion]]\nid = "gain"\ntest = "%s"\n' "$1" >ledger/s_1.toml; }

cat >entries.toml <<'END'
[site]
title = "Trial"

[[entry]]
id = "a_b-c.d"
title = "Gain"
data = { m = { study = "s_1", input = "m" } }
values = { gain = "m.gain :.1%", loss = "-m.gain :.1%", note = "m.note", marks = "m.marks", signs = "m.signs", names = "m.names" }

[[entry.table]]
title = "Arms & doses"
rows = "m.arms"
label = "it.name"
columns = [{ title = "Mean_%", value = "it.mean", low = "it.mean - 1", high = "it.mean + 1", digits = 2 }]

[[entry.table]]
title = "Remarks"
rows = "m.arms"
exploratory = true
columns = [{ title = "Note", value = "m.note" }, { title = "Marks", value = "m.marks" }, { title = "Mean", value = "it.mean" }]
END
mkdir ledger
plan 'm.gain > 0.6'
encyclo seal s_1
commit
cat >m.json <<'END'
{"gain": 0.509, "note": "50% of a_b & \\input{x} #1 $y$\n\n^^5cend ~",
 "marks": "a--b---c <<d>> |e| \"f\" ``g'' !` ,,h; i: j?",
 "signs": "−1 ≥ 2 × 10⁻³ ≤ χ² η ± √ Δ", "names": "Müller Łęcka «é» 音",
 "arms": [{"name": "[low]", "mean": 12.5}, {"name": "*high", "mean": 47.25}]}
END
commit
encyclo record s_1
commit
plan 'm.gain > 0.5'
encyclo amend s_1 --reason "$(printf 'The null was noisy, by 5%%. %.0s' {1..200})"
commit
encyclo export values --out numbers.tex

cat >paper.tex <<'END'
\documentclass{article}
\usepackage{lmodern}
\ifdefined\Umathcode\else\usepackage[T1]{fontenc}\fi
\input{numbers}
\input{numbers}
\usepackage{hyperref}
\begin{document}
% What French and German do to punctuation.
\catcode`\"=13 \def"{WRONG}\catcode`\;=13 \def;{WRONG}
\input{numbers}
\tableofcontents
\section{A gain of \encyclo{entry.a_b-c.d.gain}, \encyclo{entry.a_b-c.d.signs}, \encyclo{entry.a_b-c.d.loss}}
In maths $g = \encyclo{entry.a_b-c.d.gain}$, so the verdict is \encyclo{study.s_1.status}.

\encyclo{entry.a_b-c.d.note}\\ \encyclo{entry.a_b-c.d.marks}\\ \encyclo{entry.a_b-c.d.names}

\parbox{1pt}{by \encyclo{entry.a_b-c.d.loss}}

Seal \encyclo{study.s_1.seal}.
\begin{table}[h]\centering
\caption{\encyclo{table.a_b-c.d.1.title} at \encyclo{entry.a_b-c.d.gain}}
\encyclo{table.a_b-c.d.1}
\end{table}

\noindent\encyclo{table.a_b-c.d.2}
\section{Deviations}
\encyclo{deviations.s_1}
\end{document}
END
sed 's/study.s_1.status/study.s_1.nothing/' paper.tex >typo.tex

fail() {
  echo "$1" >&2
  exit 1
}

for engine in ${ENGINES:-pdflatex}; do
  rm -f paper.aux paper.toc paper.out
  for _ in first second; do
    "$engine" -interaction=nonstopmode -halt-on-error paper.tex >said || fail "$(tail -n 30 said)"
  done
  [[ -z ${KEEP:-} ]] || cp paper.pdf "$KEEP/$engine.pdf"
  ! grep -aE 'Missing character|Overfull \\vbox|Token not allowed' paper.log || fail "$engine lost some text"
  text=$(pdftotext -raw paper.pdf - | tr -d ' \n')
  for words in 'A gain of 50.9%' 'g = 50.9%' 'the verdict is fail' '50% of a_b & \input{x} #1 $y$ ^^5cend ~' \
    'a--b---c <<d>> |e| "f" ``g'"''"' !` ,,h; i: j?' '−1 ≥ 2 × 10' 'Müller' '[U+97F3]' 'Arms & doses at 50.9%' \
    '[low] 12.50 [11.50, 13.50]' '*high 47.25' 'Exploratory' 'm.gain > 0.6' 'without it: fail' 'The null was noisy, by 5%.'; do
    [[ $text == *"${words// /}"* ]] || fail "$engine did not print: $words"
  done
  pdftotext -raw paper.pdf - | grep -x -- '-50.9%' >/dev/null || fail "$engine parted a number from its sign"
  ! "$engine" -interaction=nonstopmode typo.tex >said || fail "$engine went past an unknown key"
  grep -q 'Unknown key `study.s_1.nothing' said || fail "$engine did not name the unknown key"
  [[ ! -s typo.pdf ]] || fail "$engine made a PDF with an unknown key"
  echo "$engine: ok"
done
