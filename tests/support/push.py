"""A stand-in for a push service on loopback, and the browser's side of a subscription.

It decrypts and checks signatures by RFC 8291 and 8292, without http-ece or py-vapid.
"""

import base64
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.server import PATIENCE, wait_until


def encode(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def decode(text):
    return base64.urlsafe_b64decode(text + "==")


def public_key(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


class Push(NamedTuple):
    headers: dict
    body: bytes
    message: dict

    def signed(self):
        """The token's claims and the server's key. It raises if the signature is wrong."""
        scheme, _, fields = self.headers["authorization"].partition(" ")
        parts = dict(field.strip().split("=") for field in fields.split(","))
        header, claims, signature = parts["t"].split(".")
        r, s = (int.from_bytes(half) for half in (decode(signature)[:32], decode(signature)[32:]))
        public_key(decode(parts["k"])).verify(
            utils.encode_dss_signature(r, s), f"{header}.{claims}".encode(), ec.ECDSA(SHA256())
        )
        assert scheme == "vapid" and json.loads(decode(header))["alg"] == "ES256"
        return json.loads(decode(claims)), parts["k"]


class Phone:
    """One subscription. `answers` has a status and headers for each coming push, and then 201."""

    def __init__(self, origin):
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._point = self._key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.path = f"/push/{encode(os.urandom(12))}"
        self.fields = {
            "endpoint": origin + self.path,
            "p256dh": encode(self._point),
            "auth": encode(self._auth),
        }
        self.pushes, self.answers = [], []
        self.may_answer = threading.Event()
        self.may_answer.set()

    @property
    def titles(self):
        return [push.message["title"] for push in self.pushes]

    def wait_for(self, count):
        wait_until(lambda: len(self.pushes) >= count)
        return self.pushes[count - 1]

    def decrypt(self, body):
        salt, senders, sealed = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        shared = self._key.exchange(ec.ECDH(), public_key(senders))
        info = b"WebPush: info\0" + self._point + senders
        secret = HKDF(SHA256(), 32, self._auth, info).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        padded = AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")
        assert padded[-1] == 2
        return json.loads(padded[:-1])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        phone = self.server.phones[self.path]
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status, headers = phone.answers.pop(0) if phone.answers else (201, {})
        received = {name.lower(): value for name, value in self.headers.items()}
        phone.pushes.append(Push(received, body, phone.decrypt(body)))
        phone.may_answer.wait(PATIENCE)
        self.send_response(status)
        for name, value in {"Content-Length": "0", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


class PushService(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.phones, self.connections = {}, 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        for phone in self.phones.values():
            phone.may_answer.set()
        self.shutdown()
        self.server_close()

    def verify_request(self, *_):
        self.connections += 1
        return True

    def handle_error(self, *_):
        """A server that was killed, or gave up waiting, hears no answer."""

    def phone(self):
        phone = Phone(self.origin)
        self.phones[phone.path] = phone
        return phone
