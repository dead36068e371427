"""`fetch`, against a mirror on loopback."""
import gzip
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from support import TestCase, swf_line

ADDRESS = "/l_sdsc_blue/SDSC-BLUE-2000-4.2-cln.swf.gz"
NO_PROXY = {"no_proxy": "*", "NO_PROXY": "*"}


def gzipped_log(jobs):
    lines = [swf_line(number, 7 * number, 50 + number, 2) for number in range(1, jobs + 1)]
    return gzip.compress("\n".join(["; MaxProcs: 64", *lines, ""]).encode())


LOG = gzipped_log(200)


class Mirror(HTTPServer):
    """Serves `body` at ADDRESS, announcing `missing` bytes more than it sends."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.body, self.missing, self.requests = LOG, 0, []


class Handler(BaseHTTPRequestHandler):
    server: Mirror

    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path != ADDRESS:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(self.server.body) + self.server.missing))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


class Fetch(TestCase):
    def setUp(self):
        super().setUp()
        self.mirror = Mirror()
        threading.Thread(target=self.mirror.serve_forever, args=(0.01,), daemon=True).start()
        self.addCleanup(self.mirror.server_close)
        self.addCleanup(self.mirror.shutdown)
        self.cached = self.folder / ".cache/batchlab/SDSC-BLUE-2000-4.2-cln.swf.gz"

    def fetch(self, *arguments, **env):
        return self.batchlab("fetch", "sdsc-blue", "--mirror", self.mirror.url, *arguments,
                             env={**NO_PROXY, **env})

    def refused(self, saying, name="sdsc-blue", mirror=None, **env):
        """Expects a failure that leaves the cache folder as it was."""
        before = {path: path.read_bytes() for path in self.cached.parent.glob("*")}
        self.fails("fetch", name, "--mirror", mirror or self.mirror.url, "--again", saying=saying,
                   env={**NO_PROXY, **env})
        self.assertEqual({path: path.read_bytes() for path in self.cached.parent.glob("*")}, before)

    def test_a_fetched_log_is_found_by_its_short_name(self):
        self.fails("compare", "sdsc-blue", saying="batchlab fetch sdsc-blue")
        done = self.fetch()
        self.assertEqual(done.stdout, f"{self.cached}\n")
        self.assertIn("Parallel Workloads Archive", done.stderr)
        self.assertEqual(self.cached.read_bytes(), LOG)
        self.assertEqual(self.json("compare", "sdsc-blue")["runs"],
                         self.json("compare", self.cached)["runs"])

    def test_a_file_of_that_name_comes_before_the_archive(self):
        self.swf([(0, 10, 1)], name="sdsc-blue")
        self.batchlab("compare", "sdsc-blue")

    def test_only_again_downloads_twice(self):
        self.fetch()
        self.mirror.body = gzipped_log(10)
        self.fetch()
        self.assertEqual(self.mirror.requests, [ADDRESS])
        self.fetch("--again")
        self.assertEqual(self.cached.read_bytes(), self.mirror.body)

    def test_the_cache_is_under_home_by_default(self):
        self.fetch(XDG_CACHE_HOME="")
        self.assertTrue(self.cached.is_file())

    def test_the_list_marks_what_is_fetched(self):
        self.fetch()
        lines = self.batchlab("fetch").stdout.splitlines()
        self.assertEqual([line.split()[0] for line in lines if line.endswith("fetched")],
                         ["sdsc-blue"])
        self.assertTrue(any(line.startswith("kth-sp2") for line in lines))

    def test_a_bad_download_never_replaces_a_good_one(self):
        self.fetch()
        for body, saying in [(b"\n<html>Request rejected</html>", "web page"),
                             (b"", "gzip"),
                             (gzip.decompress(LOG), "gzip"),
                             (LOG[:len(LOG) // 2], "not a whole SWF log"),
                             (gzip.compress(b"name,size\nx,1\n"), "not a whole SWF log")]:
            with self.subTest(body=body[:20]):
                self.mirror.body = body
                self.refused(saying)

    def test_a_dropped_connection(self):
        self.mirror.missing = 100
        self.refused("cut short")

    def test_a_log_that_the_mirror_lacks(self):
        self.refused(["404", "KTH-SP2"], name="kth-sp2")

    def test_no_curl(self):
        self.refused("curl is not installed", PATH=str(self.folder))

    def test_an_unknown_name(self):
        self.refused("did you mean 'sdsc-blue'", name="sdsc-bleu")

    def test_a_mirror_that_is_no_url(self):
        self.refused("is not a URL", mirror="logs")

    def test_a_cache_folder_that_cannot_be_made(self):
        self.refused("XDG_CACHE_HOME", XDG_CACHE_HOME=str(self.write("file", "")))

    def test_the_address_reaches_curl_as_typed(self):
        self.refused("404", mirror=self.mirror.url + "/$HOME;[1-2]")
        self.assertEqual(self.mirror.requests, ["/$HOME;[1-2]" + ADDRESS])
