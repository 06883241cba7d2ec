#!/usr/bin/env python3
"""Timestamps from `openssl ts`, which answers on loopback as the authority. ENCYCLO names the program.

`timestamps.py store DIR` makes a project such as tests/format-2-timestamps.
"""

import hashlib
import json
import os
import re
import shutil
import ssl
import subprocess
import sys
import tempfile
import threading
import unittest
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ENCYCLO = os.path.abspath(os.environ["ENCYCLO"])
IDENTITY = {"GIT_AUTHOR_NAME": "Researcher", "GIT_COMMITTER_NAME": "Researcher", "EMAIL": "researcher@example.org"}
PLAN = 'title = "The model gains"\n[inputs]\nr = "scores.json"\n[[criterion]]\nid = "gain"\ntest = "r.gain >= 0.05"\n'
KEYS = {
    "rsa": "rsa:2048",
    "p256": "ec -pkeyopt ec_paramgen_curve:P-256",
    "p384": "ec -pkeyopt ec_paramgen_curve:P-384",
}
SETTINGS = """
[ca]
default_ca = issuer
[issuer]
database = index
new_certs_dir = .
rand_serial = yes
default_md = sha256
unique_subject = no
policy = names
[names]
commonName = supplied
[authority]
basicConstraints = critical,CA:TRUE
[not_for_certificates]
basicConstraints = critical,CA:TRUE
keyUsage = digitalSignature
[last_authority]
basicConstraints = critical,CA:TRUE,pathlen:0
keyUsage = keyCertSign
[stamping]
extendedKeyUsage = critical,timeStamping
[not_critical]
extendedKeyUsage = timeStamping
[not_sole]
extendedKeyUsage = critical,timeStamping,codeSigning
[web_server]
extendedKeyUsage = critical,serverAuth
[no_purpose]
basicConstraints = CA:FALSE
[tsa]
default_tsa = notary
[notary]
serial = serial
signer_cert = notary.pem
signer_key = notary.key
default_policy = 2.999.1
digests = sha1,sha256,sha3-256
"""
ALWAYS = ("20200101000000Z", "20991231000000Z")
ONLY_2020 = ("20200101000000Z", "20201231000000Z")
# The status, headers and body with which a server answers a request.
Answer = tuple[int, dict[str, str], bytes]


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        path.mkdir()
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(path), "GIT_CONFIG_NOSYSTEM": "1"} | IDENTITY

    def call(self, *command: str | Path, status: int = 0) -> subprocess.CompletedProcess[bytes]:
        done = subprocess.run(command, cwd=self.path, env=self.environment, capture_output=True, check=False)
        assert done.returncode == status, (command, done.returncode, done.stderr.decode())
        return done

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name: str) -> str:
        return (self.path / name).read_text()


class Authority(Folder):
    """A root, and a notary that it has certified."""

    def __init__(self, path: Path, key: str = "p256", digest: str = "sha256", settings: str = "") -> None:
        super().__init__(path)
        self.key = key
        self.write("openssl.cnf", f"{SETTINGS}signer_digest = {digest}\n{settings}\n")
        self.write("index", "")
        self.certify("root", "root", "authority")
        self.certify("notary", "root", "stamping")

    def openssl(self, words: str) -> bytes:
        return self.call("openssl", *words.split()).stdout

    def certify(self, name: str, issuer: str, purpose: str, dates: tuple[str, str] = ALWAYS, subject: str = "") -> None:
        subject = subject or name.capitalize()
        self.openssl(f"req -newkey {KEYS[self.key]} -nodes -keyout {name}.key -out new.csr -subj /CN={subject}")
        by = "-selfsign" if issuer == name else f"-cert {issuer}.pem"
        self.openssl(
            f"ca -batch -notext -config openssl.cnf -in new.csr {by} -keyfile {issuer}.key -extensions {purpose} "
            f"-startdate {dates[0]} -enddate {dates[1]} -out {name}.pem"
        )

    def add_intermediate(self) -> None:
        self.certify("middle", "root", "authority")
        self.certify("notary", "middle", "stamping")

    def reply(self, query: bytes, options: str = "") -> bytes:
        self.write("query.tsq", query)
        return self.openssl(f"ts -reply -config openssl.cnf -queryfile query.tsq {options}")

    def answer(self, query: bytes) -> Answer:
        return 200, {}, self.reply(query)

    def token(self, digest: str, asking: str = "-sha256 -cert", options: str = "") -> bytes:
        return self.reply(self.openssl(f"ts -query {asking} -digest {digest}"), options)

    def signed_anew(self, token: bytes, options: str = "-cades", time: bytes = b"") -> bytes:
        """What `openssl ts` would refuse to sign. `token` is a bare one."""
        self.write("token.der", token)
        content = self.openssl("cms -verify -noverify -inform der -in token.der")
        self.write("content.der", re.sub(rb"\d{14}Z", time, content) if time else content)
        return self.openssl(
            "cms -sign -binary -nodetach -nosmimecap -in content.der -econtent_type id-smime-ct-TSTInfo -outform der "
            f"-signer notary.pem -inkey notary.key {options}"
        )


class Project(Folder):
    """The sealed studies `s` and `t`."""

    def __init__(self, path: Path, roots: str, studies: str = "s t") -> None:
        super().__init__(path)
        self.call("git", "init", "-q")
        self.write("entries.toml", '[trust]\nauthorities = ["root.pem"]\n')
        self.write("root.pem", roots)
        self.commit()
        for study in studies.split():
            self.write(f"ledger/{study}.toml", PLAN)
            self.run("seal", study)
        self.commit()

    def commit(self) -> None:
        self.call("git", "add", "-A")
        self.call("git", "commit", "-qm", "Work")

    def run(self, *words: str | Path, status: int = 0) -> str:
        done = self.call(ENCYCLO, *words, status=status)
        return (done.stdout + done.stderr).decode()

    def hash(self, row: int = 1) -> str:
        return hashlib.sha256(self.read("ledger/s.jsonl").splitlines()[row - 1].encode()).hexdigest()

    def take(self, reply: bytes, *options: str, status: int = 0) -> str:
        return self.run("timestamp", "s", "--import", self.write("../reply.tsr", reply), *options, status=status)

    def timestamps(self) -> list[dict[str, str]]:
        return json.loads(self.call(ENCYCLO, "audit", "--json").stdout)["studies"][0]["timestamps"]


class Timestamps(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.authority = Authority(self.folder / "authority")
        self.project = Project(self.folder / "project", self.authority.read("root.pem"))
        self.requests: list[str] = []

    def serve(self, answer: Callable[[bytes], Answer], scheme: str = "http") -> str:
        requests = self.requests

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                requests.append(f"{self.requestline}\n{self.headers}")
                status, headers, body = answer(self.rfile.read(int(self.headers["Content-Length"] or 0)))
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            do_CONNECT = do_POST

            def log_message(self, *_: object) -> None:
                pass

        class Server(ThreadingHTTPServer):
            def handle_error(self, *_: object) -> None:
                """The program hangs up on a reply that is too long or too late."""

        server = Server(("127.0.0.1", 0), Handler)
        if scheme == "https":
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self.authority.path / "notary.pem", self.authority.path / "notary.key")
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"{scheme}://127.0.0.1:{server.server_port}/"

    def assert_refused(self, said: str, words: str) -> None:
        self.assertIn(words, said)
        self.assertFalse((self.project.path / "ledger/timestamps").exists())

    def assert_answer_refused(self, answer: Callable[[bytes], Answer], words: str, status: int = 1) -> None:
        self.assert_refused(self.project.run("timestamp", "s", "--authority", self.serve(answer), status=status), words)

    def assert_import_refused(self, reply: bytes, words: str) -> None:
        self.assert_refused(self.project.take(reply, status=1), words)

    def bare_token(self) -> bytes:
        return self.authority.token(self.project.hash(), options="-token_out")

    def test_each_key_and_digest_gives_a_token_that_openssl_accepts(self) -> None:
        for key in KEYS:
            for digest, naming in [("sha256", "sha1"), ("sha384", "sha256"), ("sha512", "sha512")]:
                settings = f"ess_cert_id_alg = {naming}\naccuracy = secs:1\nordering = yes\ntsa_name = yes"
                authority = Authority(self.folder / f"{key}-{digest}", key, digest, settings)
                self.project.write("root.pem", self.project.read("root.pem") + authority.read("root.pem"))
                file = self.project.run("timestamp", "s", "--authority", self.serve(authority.answer)).split()[0]
                file = str(self.project.path / file)
                authority.openssl(f"ts -verify -digest {self.project.hash()} -in {file} -CAfile root.pem")
        self.assertEqual(len({stamp["root_sha256"] for stamp in self.project.timestamps()}), 9)

    def test_the_fingerprint_is_that_of_openssl(self) -> None:
        self.project.take(self.bare_token())
        [stamp] = self.project.timestamps()
        printed = self.authority.openssl("x509 -in root.pem -noout -fingerprint -sha256").decode()
        self.assertEqual(printed.split("=")[1].strip().replace(":", "").lower(), stamp["root_sha256"])
        file = self.project.path / stamp["file"]
        self.authority.openssl(f"ts -verify -digest {self.project.hash()} -in {file} -CAfile root.pem")

    def test_rsa_pss_and_fractions_of_a_second(self) -> None:
        authority = Authority(self.folder / "precise", "rsa", settings="clock_precision_digits = 6")
        self.project.write("root.pem", authority.read("root.pem"))
        token = authority.token(self.project.hash(), options="-token_out")
        with_pss = "-cades -keyopt rsa_padding_mode:pss -keyopt rsa_pss_saltlen:32"
        self.project.take(authority.signed_anew(token, with_pss))
        self.assertRegex(self.project.timestamps()[0]["time"], r"T\d\d:\d\d:\d\d\.\d+Z$")

    def test_certificates_may_be_in_the_token_in_any_order_or_in_the_file(self) -> None:
        authority, project = self.authority, self.project
        authority.add_intermediate()
        root, middle, notary = (authority.read(f"{name}.pem") for name in ["root", "middle", "notary"])
        self.assert_import_refused(authority.token(project.hash()), "the root “Middle”, which did not come with it")
        self.assert_import_refused(authority.token(project.hash(), "-sha256"), "the authority's own certificate")
        for chain in [root + middle, middle + root + middle + notary]:
            authority.write("chain.pem", chain)
            project.take(authority.token(project.hash(), options="-chain chain.pem"))
        project.write("root.pem", notary + middle + root)
        project.take(authority.token(project.hash(), "-sha256 -no_nonce"))
        self.assertEqual([stamp["root"] for stamp in project.timestamps()], ["Root"] * 3)

    def test_an_unknown_root_is_named_with_the_way_to_add_it(self) -> None:
        stranger = Authority(self.folder / "stranger")
        said = self.project.take(stranger.token(self.project.hash(), options="-chain root.pem"), status=1)
        fingerprint = hashlib.sha256(stranger.openssl("x509 -in root.pem -outform der")).hexdigest()
        for words in ["“Root”", fingerprint, 'authorities = ["root.pem"]']:
            self.assert_refused(said, words)

    def test_a_notary_may_be_its_own_root(self) -> None:
        self.authority.certify("notary", "notary", "stamping")
        self.assert_import_refused(self.bare_token(), "no named root")
        self.project.write("root.pem", self.authority.read("notary.pem"))
        self.project.take(self.bare_token())

    def test_only_an_authority_can_certify_a_notary(self) -> None:
        def token(root: str, middle: str) -> bytes:
            self.authority.certify("root", "root", root)
            self.authority.certify("middle", "root", middle)
            self.authority.certify("notary", "middle", "stamping")
            self.project.write("root.pem", self.authority.read("root.pem"))
            return self.authority.token(self.project.hash(), options="-chain middle.pem")

        for purpose in ["no_purpose", "not_for_certificates"]:
            self.assert_import_refused(token("authority", purpose), "may not issue it")
            self.assert_import_refused(token(purpose, "authority"), "may not issue it")
        self.assert_import_refused(token("last_authority", "authority"), "may not issue it")
        self.project.take(token("authority", "last_authority"))

    def test_the_same_content_from_another_signer_is_another_token(self) -> None:
        project, token, stranger = self.project, self.bare_token(), Authority(self.folder / "stranger")
        project.write("root.pem", project.read("root.pem") + stranger.read("root.pem"))
        first = project.take(token).split()[0]
        project.commit()
        project.take(stranger.signed_anew(token))
        self.assertEqual(len({stamp["root_sha256"] for stamp in project.timestamps()}), 2)
        (project.path / first).unlink()
        self.assertIn("timestamp-removed", project.run("audit"))

    def test_certificates_count_at_the_time_of_the_token(self) -> None:
        authority, token = self.authority, self.bare_token()
        for root, notary in [(ALWAYS, ONLY_2020), (ONLY_2020, ALWAYS)]:
            authority.certify("root", "root", "authority", root)
            authority.certify("notary", "root", "stamping", notary)
            self.project.write("root.pem", authority.read("root.pem"))
            for time in [b"20210601120000Z", b"20190601120000Z"]:
                self.assert_import_refused(authority.signed_anew(token, time=time), "had expired, or was not valid yet")
        self.project.take(authority.signed_anew(token, time=b"20200601120000Z"))
        self.assertEqual(self.project.timestamps()[0]["time"], "2020-06-01T12:00:00Z")

    def test_the_purpose_must_be_time_stamping_alone(self) -> None:
        token = self.bare_token()
        for purpose in ["not_critical", "not_sole", "web_server", "no_purpose"]:
            self.authority.certify("notary", "root", purpose)
            self.assert_import_refused(self.authority.signed_anew(token), "purpose is not time-stamping")

    def test_unsound_tokens_are_refused(self) -> None:
        authority, row, token = self.authority, self.project.hash(), self.bare_token()
        authority.certify("second", "root", "stamping")
        for reply, words in [
            (token[:-1] + bytes([token[-1] ^ 1]), "signature that does not verify"),
            (re.sub(rb"\d{14}Z", b"20200601120000Z", token, count=1), "was altered"),
            (authority.token(row) + b"\0", "is damaged"),
            (authority.token("ab" * 32), "for something else"),
            (authority.token(row[:40], "-sha1 -cert"), "not a SHA-256"),
            (authority.token(row, "-sha3-256 -cert"), "not a SHA-256"),
            (authority.token(row * 2, "-sha512 -cert"), "refusal by the authority, with status 2: Message digest"),
            (authority.signed_anew(token, "-cades -md sha1"), "algorithm that is not accepted"),
            (authority.signed_anew(token, ""), "does not name its certificate"),
            (authority.signed_anew(token, "-cades -signer second.pem -inkey second.key"), "exactly one signer"),
        ]:
            self.assert_import_refused(reply, words)

    def test_a_reply_must_repeat_the_nonce(self) -> None:
        for asking in ["-sha256 -cert", "-sha256 -cert -no_nonce"]:
            reply = self.authority.token(self.project.hash(), asking)
            self.assert_answer_refused(always(200, reply), "nonce")
        self.project.run("timestamp", "s", "--request", "../query.tsq")
        self.assert_refused(self.project.take(reply, "--request", "../query.tsq", status=1), "nonce")
        self.project.take(self.authority.reply((self.folder / "query.tsq").read_bytes()), "--request", "../query.tsq")

    def test_a_server_that_gives_no_token_leaves_nothing(self) -> None:
        self.assert_answer_refused(always(200, b"\n<html>Busy</html>"), "a web page")
        self.assert_answer_refused(always(503, b"Busy"), "503")
        self.assert_answer_refused(always(200, b""), "not an RFC 3161 reply")
        self.assert_answer_refused(always(200, b"0" * 30_000_000), "too large")
        elsewhere = self.serve(self.authority.answer)
        self.assert_answer_refused(lambda _: (307, {"Location": elsewhere}, b""), f"redirects to {elsewhere}")
        self.assertEqual(len(self.requests), 5)

    def test_https_needs_a_certificate_that_the_web_trusts(self) -> None:
        address = self.serve(self.authority.answer, "https")
        self.assert_refused(self.project.run("timestamp", "s", "--authority", address, status=2), "certificate")

    def test_a_silent_server_times_out(self) -> None:
        ended = threading.Event()
        self.addCleanup(ended.set)
        self.assert_answer_refused(lambda _: (200, {}, bytes(ended.wait())), "timed out", status=2)

    def test_several_studies_get_all_their_tokens_or_none(self) -> None:
        address = self.serve(lambda query: (500, {}, b"") if len(self.requests) == 2 else self.authority.answer(query))
        self.assert_refused(self.project.run("timestamp", "s", "t", "--authority", address, status=1), "500")
        self.project.run("timestamp", "s", "t", "--authority", address)
        self.assertEqual(len(list(self.project.path.glob("ledger/timestamps/*.tsr"))), 2)

    def test_a_proxy_is_used_unless_the_host_is_exempt(self) -> None:
        address = self.serve(self.authority.answer)
        self.project.environment["http_proxy"] = self.serve(always(403, b""))
        self.assert_refused(self.project.run("timestamp", "s", "--authority", address, status=2), "proxy")
        self.project.environment["NO_PROXY"] = "127.0.0.1"
        self.project.run("timestamp", "s", "--authority", address)
        self.assertEqual([request.split()[0] for request in self.requests], ["CONNECT", "POST"])

    def test_a_password_reaches_only_the_authority(self) -> None:
        address = self.serve(lambda query: (401, {}, b"") if len(self.requests) == 1 else self.authority.answer(query))
        setting = f'authority = "{address.replace("//", "//lab:opensesame@")}"\n'
        self.project.write("entries.toml", self.project.read("entries.toml") + setting)
        said = self.project.run("timestamp", "s", status=1) + self.project.run("timestamp", "s")
        self.assertIn("Basic bGFiOm9wZW5zZXNhbWU=", self.requests[1])
        self.project.commit()
        said += self.project.run("build", "--proof") + self.project.run("verify", "site")
        self.assertEqual(len(self.requests), 2)
        self.assertNotIn("opensesame", said)
        for path in filter(Path.is_file, self.project.path.glob("site/**/*")):
            self.assertNotIn(b"opensesame", path.read_bytes())

    def test_the_name_of_an_authority_stays_text(self) -> None:
        self.authority.certify("notary", "root", "stamping", subject="<script>{{x}}\x1b[2J")
        self.assertNotIn("\x1b", self.project.take(self.bare_token()))
        self.project.run("build")
        self.assertIn("&lt;script&gt;{{x}}\ufffd[2J", self.project.read("site/study/s.html"))


def always(status: int, body: bytes) -> Callable[[bytes], Answer]:
    return lambda _: (status, {}, body)


def store(destination: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        rsa, ecdsa = Authority(Path(scratch, "rsa"), "rsa"), Authority(Path(scratch, "ecdsa"))
        rsa.add_intermediate()
        project = Project(Path(scratch, "project"), "", "s")
        (project.path / "root.pem").unlink()
        project.write("entries.toml", '[trust]\nauthorities = ["rsa.pem", "ecdsa.pem"]\n')
        project.write("rsa.pem", rsa.read("root.pem"))
        project.write("ecdsa.pem", ecdsa.read("root.pem"))
        project.take(rsa.token(project.hash(), options="-chain middle.pem"))
        project.write("ledger/s.toml", PLAN.replace("0.05", "0.1"))
        project.run("amend", "s", "--reason", "A higher bar.")
        project.take(ecdsa.token(project.hash(2)))
        project.commit()
        project.write("scores.json", '{"gain": 0.2}\n')
        project.commit()
        for command in [("record", "s"), ("vendor",)]:
            project.run(*command)
            project.commit()
        report = json.loads(project.call(ENCYCLO, "audit", "--json").stdout)
        expected = {key: report[key] for key in ["studies", "findings"]}
        project.write("expected.json", json.dumps(expected, indent=1) + "\n")
        shutil.copytree(project.path, destination, ignore=shutil.ignore_patterns(".git", "scores.json"))


if __name__ == "__main__":
    if sys.argv[1:2] == ["store"]:
        store(sys.argv[2])
    else:
        unittest.main()
