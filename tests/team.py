#!/usr/bin/env python3
"""Runs the steps of action.yml and the pre-commit hook on real repositories, and checks SARIF and Markdown with
others' readers. ENCYCLO names the program, and SARIF_SCHEMA the schema's file."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import cmarkgfm
import jsonschema  # type: ignore[import-untyped]
import yaml  # type: ignore[import-untyped]

ENCYCLO = os.path.abspath(os.environ["ENCYCLO"])
CHECKOUT = Path(__file__).resolve().parent.parent
ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())
SARIF_SCHEMA = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text())
SITE = '[site]\ntitle = "Notes"\n'
HOSTILE = "a | b <img src=x> ``` @team #1 $x$ ![i](http://a.example/i) www.a.example\n::error::said\n# Title"


def plan(bar: str) -> str:
    return f'title = "Gain"\n[inputs]\nr = "out/r.json"\n[[criterion]]\nid = "gain"\ntest = "r.gain > {bar}"\n'


class Repository(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.bin, self.origin = self.scratch / "bin", self.scratch / "origin"
        self.bin.mkdir()
        self.origin.mkdir()
        (self.bin / "encyclo").symlink_to(ENCYCLO)
        self.env = {"PATH": f"{self.bin}:/usr/bin:/bin", "HOME": str(self.scratch), "GIT_CONFIG_NOSYSTEM": "1"}
        self.git("config", "--global", "user.name", "Researcher")
        self.git("config", "--global", "user.email", "researcher@example.org")
        self.git("init", "-qb", "main")

    def call(self, *command: str, at: Path | None = None, status: int = 0) -> str:
        done = subprocess.run(command, cwd=at or self.origin, env=self.env, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}{done.stderr}")
        return done.stdout + (done.stderr if status else "")

    def git(self, *words: str, at: Path | None = None) -> str:
        return self.call("git", *words, at=at).strip()

    def encyclo(self, *words: str) -> str:
        return self.call(ENCYCLO, "-C", "my notes", *words)

    def write(self, name: str, text: str) -> None:
        (self.origin / name).parent.mkdir(parents=True, exist_ok=True)
        (self.origin / name).write_text(text)

    def commit(self) -> None:
        self.git("add", "-A")
        self.git("commit", "-qm", "Work")

    def seal(self, study: str) -> None:
        self.write(f"my notes/ledger/{study}.toml", plan("0.8").replace("out/r", f"out/{study}"))
        self.encyclo("seal", study)
        self.commit()

    def record(self, gain: float) -> None:
        self.write("out/r.json", json.dumps({"gain": gain}))
        self.commit()
        self.encyclo("record", "r")
        self.commit()


class Action(Repository):
    def setUp(self) -> None:
        super().setUp()
        self.git("config", "uploadpack.allowFilter", "true")
        self.write("my notes/entries.toml", SITE)
        self.commit()
        self.seal("r")
        self.git("checkout", "-qb", "work")
        self.clone = self.scratch / "clone"

    def check_out_pull_request(self, *options: str) -> None:
        """As actions/checkout does: one merge commit, which no branch holds. The base moves before and after it."""
        self.git("checkout", "-q", "main")
        self.seal("only-on-main")
        self.git("checkout", "-q", "--detach")
        self.git("merge", "-q", "--no-ff", "-m", "Merge", "work")
        self.git("update-ref", "refs/pull/1/merge", "HEAD")
        self.git("checkout", "-q", "main")
        self.seal("later-on-main")
        self.check_out("refs/pull/1/merge", *options)

    def check_out(self, ref: str, *options: str) -> None:
        self.git("init", "-q", str(self.clone))
        self.git("remote", "add", "origin", self.origin.as_uri(), at=self.clone)
        self.git("fetch", "-q", "--no-tags", "--depth=1", *options, "origin", f"+{ref}:refs/remotes/it", at=self.clone)
        self.git("checkout", "-q", "refs/remotes/it", at=self.clone)

    def run_action(self, status: int = 0, base_ref: str = "main", before: str = "", **inputs: str) -> str:
        """Runs the steps as a runner does, until one fails. Gives the job's summary."""
        given = {name: spec["default"] for name, spec in ACTION["inputs"].items()} | {"path": "my notes"} | inputs
        values = {f"inputs.{name}": value for name, value in given.items()}
        values |= {"github.event.before": before, "github.event.repository.default_branch": "main"}
        temp = Path(tempfile.mkdtemp(dir=self.scratch))
        summary, paths, script = temp / "summary", temp / "paths", temp / "step.sh"
        paths.touch()
        runner = self.env | {"RUNNER_TEMP": str(temp), "GITHUB_STEP_SUMMARY": str(summary), "GITHUB_PATH": str(paths)}
        runner |= {"GITHUB_ACTION_PATH": str(CHECKOUT), "GITHUB_BASE_REF": base_ref}
        self.log = ""
        for step in ACTION["runs"]["steps"]:
            env = runner | {name: values[text.strip("${} ")] for name, text in step["env"].items()}
            env["PATH"] = ":".join([*paths.read_text().splitlines(), env["PATH"]])
            script.write_text(step["run"])
            shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", str(script)]
            done = subprocess.run(shell, cwd=self.clone, env=env, capture_output=True, text=True)
            self.log += done.stdout + done.stderr
            if done.returncode:
                break
        self.assertEqual(done.returncode, status, self.log)
        return summary.read_text() if summary.exists() else ""

    def findings(self, name: str) -> list[dict[str, Any]]:
        log = json.loads((self.clone / name).read_text())
        jsonschema.validate(log, SARIF_SCHEMA)
        return log["runs"][0]["results"]

    def test_the_scripts_take_no_expression_and_pass_shellcheck(self) -> None:
        for step in ACTION["runs"]["steps"]:
            self.assertNotIn("${{", step["run"])
            self.write("step.sh", step["run"])
            self.call("shellcheck", "--shell=bash", "--exclude=SC2153,SC2164", "step.sh")

    def test_a_pull_request_is_summarised_and_built(self) -> None:
        self.record(0.6)
        self.write("my notes/ledger/r.toml", plan("0.5"))
        self.encyclo("amend", "r", "--reason", HOSTILE)
        self.commit()
        self.check_out_pull_request()
        summary = self.run_action(sarif="logs/a.sarif", site="public $(touch x)", summary="comment.md", proof="true")
        for words in ("**fail**", "`r.gain > 0.8`", "`r.gain > 0.5`", "amended-after-result", "The audit passed"):
            self.assertIn(words, summary)
        comment = (self.clone / "comment.md").read_text()
        self.assertNotIn("on-main", comment)
        page = cmarkgfm.github_flavored_markdown_to_html(summary)
        self.assertEqual(set(re.findall(r"<(\w+)", page)), {"h2", "h3", "p", "ul", "li", "strong", "code", "pre"})
        self.assertNotRegex(re.sub(r"(?s)<code>.*?</code>", "", page), r"[@#$|`]|::")
        self.assertEqual([it["level"] for it in self.findings("logs/a.sarif")], ["note"])
        self.call(ENCYCLO, "verify", "public $(touch x)", at=self.clone)
        self.assertFalse((self.clone / "x").exists())
        self.run_action(1, deny="near-tie, amended-after-result")
        self.run_action(2, strict="yes")

    def test_a_failed_audit_has_a_summary_and_no_site(self) -> None:
        self.write("my notes/ledger/r.toml", plan("0.5"))
        self.commit()
        self.check_out_pull_request("--filter=blob:none")
        summary = self.run_action(1, sarif="a.sarif", site="public")
        for words in ("edited without an amendment", "`r.gain > 0.5`", "The audit failed"):
            self.assertIn(words, summary)
        [finding] = self.findings("a.sarif")
        place = finding["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "my%20notes/ledger/r.toml")
        self.assertFalse((self.clone / "public").exists())

    def test_a_project_that_cannot_be_read_gives_no_command_to_the_runner(self) -> None:
        self.write("my notes/entries.toml", SITE + "::error::said <img src=x>\n")
        self.commit()
        self.check_out_pull_request()
        summary = self.run_action(1)
        self.assertIn("could not be listed", summary)
        self.assertIn("&lt;img", cmarkgfm.github_flavored_markdown_to_html(summary))
        self.assertIn("::error::said", self.log)
        self.assertNotIn("said", re.sub(r"(?s)::stop-commands::(\w{32})\n.*?::\1::\n", "", self.log))

    def test_a_push_is_compared_with_what_came_before_with_its_lfs_content(self) -> None:
        self.git("lfs", "install", "--local")
        self.git("lfs", "track", "out/*.json")
        self.record(0.9)
        before = self.git("rev-parse", "HEAD")
        self.record(0.6)
        self.check_out("refs/heads/work")
        summary = self.run_action(base_ref="", before=before)
        self.assertIn("pass → **pass (with disclosures)**", summary)
        self.assertNotIn("forced", summary)
        self.assertIn("pending (sealed) → **pass", self.run_action(base_ref="", before="0" * 40))

    def test_a_forced_push_shows_the_failure_that_it_took_away(self) -> None:
        self.record(0.6)
        before = self.git("rev-parse", "HEAD")
        self.git("checkout", "-qB", "work", "main")
        self.check_out("refs/heads/work")
        summary = self.run_action(base_ref="", before=before)
        self.assertRegex(summary, r"(?s)^\*\*This push looks forced.*fail → \*\*pending")
        self.assertRegex(self.run_action(base_ref="", before="1" * 40), "(?s)looks forced.*could not be listed")

    def test_a_base_may_be_named_as_a_plain_branch(self) -> None:
        self.record(0.6)
        self.check_out_pull_request()
        self.assertIn("→ **fail**", self.run_action(base="main"))

    def test_the_program_is_the_one_named_or_else_is_built_from_the_action(self) -> None:
        self.check_out("refs/heads/work")
        (self.bin / "encyclo").unlink()
        self.assertIn("Nothing changed", self.run_action(encyclo=ENCYCLO))
        self.run_action(1, encyclo="no-such-program")
        # It stands in for a build of some minutes, which the `install` step of .ci/run makes for real.
        cargo = f'[ "$*" = "install --locked --path . --root $6" ] && [ "$PWD" = "{CHECKOUT}" ] && mkdir -p "$6/bin"'
        (self.bin / "cargo").write_text(f'#!/bin/sh\n{cargo} && ln -s "{ENCYCLO}" "$6/bin/encyclo"\n')
        (self.bin / "cargo").chmod(0o755)
        self.assertIn("Nothing changed", self.run_action())

    @unittest.skipUnless(shutil.which("actionlint"), "actionlint is not installed")
    def test_the_workflows_of_the_manual_pass_actionlint(self) -> None:
        blocks = re.findall(r"(?s)```yaml\n(.*?)```", (CHECKOUT / "docs/ci.md").read_text())
        workflows = [block for block in blocks if "\njobs:" in block]
        self.assertTrue(workflows)
        shutil.copy(CHECKOUT / "action.yml", self.origin)
        for number, workflow in enumerate(workflows):
            self.write(f".github/workflows/{number}.yml", workflow.replace("OWNER/encyclo@COMMIT", "./"))
        self.call(str(shutil.which("actionlint")))


class Hook(Repository):
    def setUp(self) -> None:
        super().setUp()
        hooks = self.scratch / "hooks"
        self.git("init", "-q", str(hooks))
        shutil.copy(CHECKOUT / ".pre-commit-hooks.yaml", hooks)
        self.git("add", "-A", at=hooks)
        self.git("commit", "-qm", "Hooks", at=hooks)
        used = {"id": "encyclo-audit", "args": ["-C", "my notes"]}
        config = {"repos": [{"repo": str(hooks), "rev": self.git("rev-parse", "HEAD", at=hooks), "hooks": [used]}]}
        self.write(".pre-commit-config.yaml", yaml.safe_dump(config))
        self.call(sys.executable, "-m", "pre_commit", "install")
        self.write("my notes/entries.toml", SITE)
        self.commit()

    def test_honest_work_is_let_through(self) -> None:
        self.encyclo("new", "draft")
        self.commit()
        self.seal("r")
        self.git("checkout", "-qb", "work")
        self.write("out/r.json", '{"gain": 0.6}')
        self.write("my notes/entries.toml", SITE + '[[entry]]\nid = "a"\ntitle = "A"\ndata = { r = "out/r.json" }\n')
        self.commit()
        self.encyclo("record", "r")
        self.commit()
        self.write("my notes/ledger/r.toml", plan("0.5"))
        self.encyclo("amend", "r", "--reason", "Too strict")
        self.git("commit", "-qam", "Amend")
        self.git("checkout", "-q", "main")
        self.git("merge", "--no-ff", "--no-commit", "work")
        self.commit()
        self.assertEqual(self.git("status", "--porcelain"), "")

    def test_an_edited_plan_and_a_deleted_study_are_refused(self) -> None:
        self.seal("r")
        self.write("my notes/ledger/r.toml", plan("0.5"))
        self.assertIn("plan-edited", self.call(sys.executable, "-m", "pre_commit", "run", "--all-files", status=1))
        self.assertIn("plan-edited", self.call("git", "commit", "-am", "Edit", status=1))
        self.git("rm", "-qrf", "my notes/ledger")
        self.assertIn("ledger-rewritten", self.call("git", "commit", "-m", "Delete", status=1))


if __name__ == "__main__":
    unittest.main()
