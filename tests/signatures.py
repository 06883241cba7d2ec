#!/usr/bin/env python3
"""Compares the signer of a row with what `git verify-commit` says. Needs ssh-keygen and gpg, and ENCYCLO set."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ENCYCLO = os.path.abspath(os.environ["ENCYCLO"])
PLAN = 'title = "T"\n[inputs]\nr = "r.json"\n[[criterion]]\nid = "a"\ntest = "r.a > 0"\n'
KEYS = [("ed25519", 256), ("ecdsa", 256), ("ecdsa", 384), ("ecdsa", 521), ("rsa", 1024), ("rsa", 3072), ("rsa", 4096)]
# Commits are dated 2026-01-05, 09:00 UTC.
LISTS = [
    "ada KEY",
    "# Staff\n\n\t ada\tKEY her laptop",
    "#ada KEY",
    "ada OTHER",
    "bo OTHER\nada KEY\ncy KEY",
    "ada,bo KEY",
    '"Ada Byron" KEY',
    '"Ada Byron,bo" namespaces="git" KEY',
    "*@lab.example KEY",
    "*@lab.example,!guest@lab.example KEY",
    "ada,bo,!a?a KEY",
    'ada namespaces="file" KEY',
    'ada NAMESPACES="file,g*" KEY',
    'ada namespaces="*,!git" KEY',
    'ada namespaces="Git" KEY',
    'ada namespaces="" KEY',
    'ada namespaces="file" KEY\nada namespaces="git" KEY',
    'ada namespaces="file" KEY\n* namespaces="git" KEY',
    'ada namespaces="file" KEY\nbo KEY',
    'ada valid-after="20260105" KEY',
    'ada valid-after="20260106Z" KEY',
    'ada valid-after="202601050900Z" KEY',
    'ada valid-after="20260105090001" KEY',
    'ada valid-before="20260105" KEY',
    'ada valid-before="20260105090000Z" KEY',
    'ada valid-before="20260105085959Z" KEY',
    'ada valid-after="20250101",valid-before="20270101",namespaces="git" KEY',
    'old valid-before="20260101" KEY\nnew valid-after="20260101" KEY',
    'ada valid-after="20270101",valid-before="20250101" KEY',
    'ada valid-after="2026" KEY',
    "ada cert-authority KEY",
    "ada namespaces=git KEY",
    "ada no-touch-required KEY",
    "Ada Byron KEY",
    "KEY",
    "broken line\nada KEY",
]


class Signatures(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.home = self.folder = Path(scratch.name)
        self.env = {"PATH": os.environ["PATH"], "HOME": scratch.name, "GIT_CONFIG_NOSYSTEM": "1", "TZ": "UTC"}
        for role in ["AUTHOR", "COMMITTER"]:
            self.env |= {f"GIT_{role}_NAME": "Ada", f"GIT_{role}_EMAIL": "ada@lab.example"}
            self.env[f"GIT_{role}_DATE"] = "2026-01-05T18:00:00+09:00"

    def call(self, *words: str, check: bool = True, stdin: str = "") -> subprocess.CompletedProcess[str]:
        done = subprocess.run(words, cwd=self.folder, env=self.env, capture_output=True, text=True, input=stdin)
        self.assertFalse(check and done.returncode, f"{words}: {done.stderr}")
        return done

    def key(self, name: str, kind: str = "ed25519", bits: int = 256) -> str:
        self.call("ssh-keygen", "-q", "-t", kind, "-b", str(bits), "-N", "", "-f", str(self.home / name))
        return (self.home / f"{name}.pub").read_text().strip()

    def seal(self, key: str, signers: str, hash_name: str = "sha1", kind: str = "ssh") -> None:
        """Makes a project whose only row is in a signed commit."""
        self.folder = Path(tempfile.mkdtemp(dir=self.home))
        self.call("git", "init", "-q", f"--object-format={hash_name}")
        self.call("git", "config", "gpg.format", kind)
        self.call("git", "config", "gpg.ssh.allowedSignersFile", "signers")
        (self.folder / "ledger").mkdir()
        (self.folder / "ledger/s.toml").write_text(PLAN)
        (self.folder / "entries.toml").write_text('[trust]\nsigners = "signers"\n')
        (self.folder / "signers").write_text(signers + "\n")
        self.call(ENCYCLO, "seal", "s")
        self.call("git", "add", "-A")
        self.call("git", "commit", f"-S{self.home / key if kind == 'ssh' else key}", "-m", "Séal\n\ngpgsig x\n y")

    def credit(self) -> dict[str, Any]:
        """The row's signature, read in a time zone that must make no difference."""
        report = self.call("env", "TZ=XXX-13", ENCYCLO, "audit", "--json", check=False).stdout
        row: dict[str, Any] = json.loads(report)["studies"][0]["signatures"][0]
        return row

    def agree(self) -> dict[str, Any]:
        row = self.credit()
        if self.call("git", "verify-commit", "HEAD", check=False).returncode:
            self.assertIsNone(row["signer"])
        else:
            said = self.call("git", "log", "-1", "--format=%GS%n%GF").stdout.splitlines()
            self.assertEqual([row["signer"], row["key"]], said)
        return row

    def rewrite(self, commit: str) -> None:
        made = self.call("git", "hash-object", "-w", "-t", "commit", "--stdin", stdin=commit).stdout.strip()
        self.call("git", "update-ref", "HEAD", made)

    def test_each_kind_of_key_in_each_kind_of_repository(self) -> None:
        for kind, bits in KEYS:
            public = self.key(f"{kind}{bits}", kind, bits)
            for hash_name, other in [("sha1", "gpgsig-sha256"), ("sha256", "gpgsig")]:
                with self.subTest(kind=kind, bits=bits, hash_name=hash_name):
                    self.seal(f"{kind}{bits}", f"ada {public}", hash_name)
                    commit = self.call("git", "cat-file", "commit", "HEAD").stdout
                    for changed, status in [
                        (commit, "verified"),
                        (commit.replace("\n\n", f"\n{other} a\n b\n\n", 1), "verified"),
                        (commit.replace("\n\n", "\nnote a\n\n", 1), "bad"),
                        (commit.replace("author Ada", "author Eve"), "bad"),
                        (commit + "\n", "bad"),
                        (commit.replace(" U1NIU0lH", " U1NIU0lI"), "bad"),
                    ]:
                        self.rewrite(changed)
                        self.assertEqual(self.agree()["status"], status)

    def test_each_form_of_the_list(self) -> None:
        public, other = self.key("ada"), self.key("other")
        self.seal("ada", "")
        for text in LISTS:
            with self.subTest(text):
                filled = public.join(part.replace("OTHER", other) for part in text.split("KEY"))
                (self.folder / "signers").write_text(filled + "\n")
                self.agree()

    def test_a_certificate_is_not_checked(self) -> None:
        authority, public = self.key("authority"), self.key("ada")
        self.call("ssh-keygen", "-q", "-s", "authority", "-I", "ada", "-n", "ada", "ada.pub")
        self.seal("ada-cert.pub", f"ada cert-authority {authority}\nada {public}")
        self.call("git", "verify-commit", "HEAD")
        row = self.credit()
        self.assertEqual((row["signer"], row["status"], row["format"]), (None, "not-checked", "SSH certificate"))

    def test_openpgp_is_present_and_not_checked(self) -> None:
        self.addCleanup(self.call, "gpgconf", "--kill", "gpg-agent")
        self.call("gpg", "--batch", "--passphrase", "", "--quick-generate-key", "ada@lab.example", "ed25519")
        self.seal("ada@lab.example", "", kind="openpgp")
        self.call("git", "verify-commit", "HEAD")
        row = self.credit()
        self.assertEqual((row["signer"], row["status"], row["format"]), (None, "not-checked", "OpenPGP"))


if __name__ == "__main__":
    unittest.main()
