"""A slow loopback server with Cranfield, SciFact and Vaswani, in their publishers' archives."""

import gzip
import hashlib
import io
import json
import pkgutil
import tarfile
import threading
import time
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support import write

# ir_datasets has no setting for its addresses, so every Python process gets another catalogue.
REDIRECT = """
import pathlib, pkgutil

def get_data(package, name, original=pkgutil.get_data):
    if (package, name) == ("ir_datasets", "etc/downloads.json"):
        return pathlib.Path(__file__).with_name("downloads.json").read_bytes()
    return original(package, name)

pkgutil.get_data = get_data
"""


def parts(folder):
    docs = gzip.decompress((folder / "corpus.jsonl.gz").read_bytes()).splitlines()
    queries = (folder / "queries.jsonl").read_bytes().splitlines()
    qrels = [line.split() for line in (folder / "qrels/test.tsv").read_text().splitlines()[1:]]
    return list(map(json.loads, docs)), list(map(json.loads, queries)), qrels


def tar(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, lines in files.items():
            member, data = tarfile.TarInfo(name), "".join(lines).encode()
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def cranfield(folder):
    docs, queries, qrels = parts(folder)
    return tar(
        {
            "cran.all.1400": (
                f".I {d['_id']}\n.T\n{d['title']}\n.A\n.B\n.W\n{d['text']}\n" for d in docs
            ),
            "cran.qry": (f".I {q['_id']}\n.W\n{q['text']}\n" for q in queries),
            "cranqrel": (f"{q} {d} {5 - int(g) if int(g) else -1}\n" for q, d, g in qrels),
        }
    )


def vaswani(folder):
    docs, queries, qrels = parts(folder)
    relevant = {q["_id"]: " ".join(d for own, d, _ in qrels if own == q["_id"]) for q in queries}
    return tar(
        {
            "doc-text": (f"{d['_id']}\n{d['text']}\n   /\n" for d in docs),
            "query-text": (f"{q['_id']}\n{q['text']}\n/\n" for q in queries),
            "rlv-ass": (f"{query}\n{docs}\n   /\n" for query, docs in relevant.items()),
        }
    )


def scifact(folder):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        corpus = gzip.decompress((folder / "corpus.jsonl.gz").read_bytes())
        archive.writestr("scifact/corpus.jsonl", corpus)
        for name in ("queries.jsonl", "qrels/test.tsv", "qrels/train.tsv"):
            archive.write(folder / name, f"scifact/{name}")
    return packed.getvalue()


@contextmanager
def mirror(collections, folder, seconds=2):
    """Yield the environment that points ir_datasets here, and the list of what it has fetched."""
    archives = {
        f"/{m.__name__}": m(collections / m.__name__) for m in (cranfield, vaswani, scifact)
    }
    fetched = []

    class Slow(BaseHTTPRequestHandler):
        def do_GET(self):
            fetched.append(self.path[1:])
            data = archives[self.path]
            self.send_response(200)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            for piece in range(20):
                self.wfile.write(data[piece * len(data) // 20 : (piece + 1) * len(data) // 20])
                time.sleep(seconds / 20)

    with ThreadingHTTPServer(("127.0.0.1", 0), Slow) as server:
        catalogue = json.loads(pkgutil.get_data("ir_datasets", "etc/downloads.json"))
        entries = catalogue["cranfield"]["main"], catalogue["vaswani"]["main"]
        for entry, path in zip([*entries, catalogue["beir"]["scifact"]], archives, strict=True):
            entry["url"] = f"http://127.0.0.1:{server.server_port}{path}"
            entry["expected_md5"] = hashlib.md5(archives[path]).hexdigest()
            entry["irds_mirror"] = False
        write(folder / "downloads.json", json.dumps(catalogue))
        write(folder / "sitecustomize.py", REDIRECT)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {"PYTHONPATH": str(folder), "IR_DATASETS_HOME": str(folder / "home")}, fetched
        server.shutdown()
