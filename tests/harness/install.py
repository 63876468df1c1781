"""Installs what the tests need beyond the `test` extra, each only where it is missing."""

import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from .browser import SHELL, installed_chromium
from .nginx import PRIVATE_COPY, find_nginx
from .other_browsers import find_firefox, find_webkit
from .server import ROOT


def run(*command, **options):
    print("+", *command, flush=True)
    return subprocess.run(command, **{"check": True} | options)


def is_root_with_apt():
    return shutil.which("apt-get") is not None and os.geteuid() == 0


@cache
def update_apt():
    run("apt-get", "update", "-qq", check=False)


def install_on_debian(*packages):
    """Returns whether it could. Not on Ubuntu, whose browser packages are stubs for snaps."""
    if not is_root_with_apt() or platform.freedesktop_os_release()["ID"] != "debian":
        return False
    update_apt()
    quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    run("apt-get", "install", "-qq", "--no-install-recommends", "--no-remove", *packages, env=quiet)
    return True


def install_triton():
    # A CUDA build of torch has brought the Triton that it needs, which must stay.
    if sys.platform == "linux" and importlib.util.find_spec("triton") is None:
        run(sys.executable, "-m", "pip", "install", "-c", ROOT / "constraints.txt", "triton==3.6.0")


def install_chromium():
    if not (shutil.which(SHELL) or os.environ.get("K3X_CHROMIUM")):
        install_on_debian(SHELL)
    if not installed_chromium():
        libraries = ["--with-deps"] if is_root_with_apt() else []
        run(sys.executable, "-m", "playwright", "install", "--only-shell", *libraries, "chromium")


def install_other_browsers():
    if not find_firefox():
        install_on_debian("firefox-esr")
    if not find_webkit():
        install_on_debian("webkit2gtk-driver", "xvfb")


def install_systemd_analyze():
    """Where this is missing systemd is not running, so installing it starts no service."""
    if not shutil.which("systemd-analyze"):
        install_on_debian("systemd")


def install_nginx():
    """Unpacked into the virtual environment: installing it would start a public web server."""
    if find_nginx() or not shutil.which("apt-get"):
        return
    if is_root_with_apt():
        update_apt()
    with tempfile.TemporaryDirectory() as folder:
        run("apt-get", "download", "-qq", "nginx", cwd=folder, check=False)
        for package in Path(folder).glob("*.deb"):
            run("dpkg-deb", "--extract", package, PRIVATE_COPY)


if __name__ == "__main__":
    install_triton()
    install_chromium()
    install_other_browsers()
    install_systemd_analyze()
    install_nginx()
