"""The PEP 517 build backend. It needs no other package, so that pip works without a network."""
from __future__ import annotations

import base64
import hashlib
import os
import re
import subprocess
import sysconfig
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
METADATA = """Metadata-Version: 2.1
Name: batchlab
Version: {version}
Summary: A discrete-event simulator of HPC batch scheduling
Requires-Python: >=3.9
Provides-Extra: gym
Requires-Dist: gymnasium>=1.0; extra == "gym"
"""
WHEEL = """Wheel-Version: 1.0
Generator: batchlab_build
Root-Is-Purelib: false
Tag: {tag}
"""


class UnsupportedOperation(Exception):
    """How PEP 517 lets a backend decline to make a source distribution."""


def _library() -> Path:
    if chosen := os.environ.get("BATCHLAB_LIBRARY"):
        return Path(chosen)
    target = "build/libbatchlab.so"
    subprocess.run(["make", f"-j{os.cpu_count() or 1}", "BUILD=build", target],
                   cwd=ROOT, check=True)
    return ROOT / target


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
    return f"{name},sha256={digest.decode()},{len(content)}\n"


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: str | None = None) -> str:
    version = re.findall(r'BL_VERSION "(.+)"', (ROOT / "sim/version.h").read_text())[0]
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    info = f"batchlab-{version}.dist-info"
    package = ROOT / "python/batchlab"
    files = {f"batchlab/{path.name}": path.read_bytes()
             for path in [*sorted(package.glob("*.py")), package / "py.typed"]}
    files["batchlab/libbatchlab.so"] = _library().read_bytes()
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/METADATA"] = METADATA.format(version=version).encode()
    files[f"{info}/WHEEL"] = WHEEL.format(tag=tag).encode()
    record = "".join(_record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    files[f"{info}/RECORD"] = record.encode()

    name = f"batchlab-{version}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for path, content in files.items():
            wheel.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("run `make dist`; pip installs the tarball that it writes")
