"""A beacon of our own: a made-up key, and a relay for it on loopback that can misbehave."""

import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from py_arkworks_bls12381 import G1Point, G2Point, Scalar

from dealer.service import beacon
from rules.office import waiting

SECRET = 20270104
KEY = (G2Point() * Scalar(SECRET)).to_compressed_bytes().hex()
RULES = {"enabled": True, "public_key": KEY, "genesis_time": 10**9, "period": 1, "delay_seconds": 1}


def sign(number, secret=SECRET):
    message = hashlib.sha256(number.to_bytes(8, "big")).digest()
    point = G1Point.hash_to_curve(message, b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_")
    return (point * Scalar(secret)).to_compressed_bytes().hex()


def honest(number):
    return 200, json.dumps({"round": number, "signature": sign(number)})


class Relay:
    """`answer` gives the status and the body for a round, and `asked` lists those asked for."""

    def __init__(self, answer=honest):
        self.answer, self.asked = answer, []
        relay = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                relay.asked.append(number := int(self.path.rpartition("/public/")[2]))
                status, body = relay.answer(number)
                self.send_response(status)
                self.end_headers()
                with suppress(OSError):
                    for piece in [body] if isinstance(body, str) else body:
                        self.wfile.write(piece.encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


def bring_rounds(nomic):
    """Makes every draw that is owed, with no relay, and returns the letters."""
    while awaited := waiting.draws(nomic.state):
        beacon.make(nomic.store, awaited[0], sign(awaited[0].round))
    return nomic.letters()
