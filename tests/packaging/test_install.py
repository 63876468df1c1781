"""The two ways to install without a checkout: as a wheel and from a git URL."""

import ast
import os
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from harness.server import ROOT, running_server
from harness.visitor import Visitor
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

pytestmark = pytest.mark.slow

PIP = [sys.executable, "-m", "pip", "--quiet"]
# Dependencies and hatchling come from this environment, so nothing is downloaded.
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def read_toml(name):
    return tomllib.loads((ROOT / name).read_text(encoding="utf-8"))


def wheel(folder):
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, ROOT], check=True)
    (built,) = folder.glob("*.whl")
    return built


def install(requirement, folder):
    """A new environment that sees our dependencies and not our checkout. Returns its scripts."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    # A folder named in a .pth file has its own .pth files, such as an editable install's, ignored.
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    command = [Path(paths["scripts"], "python"), *PIP[1:], "install", "--ignore-installed"]
    subprocess.run([*command, "--no-compile", *OFFLINE, requirement], check=True, cwd=folder)
    return Path(paths["scripts"])


@pytest.fixture(scope="module", autouse=True)
def without_our_checkout():
    with pytest.MonkeyPatch.context() as patch:
        for name in ("K3X_MODEL", "PYTHONPATH"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="module")
def from_a_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    return install(wheel(folder), folder / "env")


def installed_files(scripts):
    where = [scripts / "python", "-c", "import k3x_app; print(k3x_app.__path__[0])"]
    packages = Path(subprocess.check_output(where, text=True, cwd=scripts).strip()).parent
    assert packages.is_relative_to(scripts.parent)
    files = (file for file in packages.glob("k3x*/**/*") if "__pycache__" not in file.parts)
    return {file.relative_to(packages): file.stat().st_size for file in files if file.is_file()}


def test_a_git_url_installs_what_the_wheel_does(from_a_wheel, tmp_path):
    """From a copy with the working tree committed, so that only ignored files can differ."""
    if not (ROOT / ".git").exists():
        pytest.skip("This copy of the source is not a git repository.")
    copy = tmp_path / "copy"
    subprocess.run(["git", "clone", "--quiet", "--shared", "--bare", ROOT, copy], check=True)
    git = ["git", "--git-dir", copy, "--work-tree", ROOT, "-c", "user.name=a", "-c", "user.email="]
    for step in "add --all", "commit --quiet --allow-empty --no-gpg-sign --no-verify -m All":
        subprocess.run([*git, *step.split()], check=True)
    from_git = installed_files(install(f"git+{copy.as_uri()}", tmp_path / "env"))
    assert from_git == installed_files(from_a_wheel)


def test_an_installed_copy_serves_theme_content_and_weights(from_a_wheel):
    assert Path("k3x", "weights", "model.safetensors") in installed_files(from_a_wheel)
    with running_server(command=[from_a_wheel / "k3x"]) as server, Visitor(server.url) as visitor:
        assert len(visitor.open("/routing").figure("routing")) > 1000
        theme = read_toml(".streamlit/config.toml")["theme"]
        assert visitor.session.custom_theme.dark.primary_color == theme["dark"]["primaryColor"]
        assert not visitor.session.config.gather_usage_stats
        script = visitor.http.get(f"{server.url}/modules/views/routing/routing.js")
        assert "javascript" in script.headers["Content-Type"]
        prose = " ".join(part.body for part in visitor.open("/ch-overview").elements("markdown"))
        assert len(prose.split()) > 500


def test_everything_that_the_source_imports_is_declared():
    project = read_toml("pyproject.toml")["project"]
    extras = project["optional-dependencies"]
    lines = [*project["dependencies"], *extras["triton"], *extras["train"], *extras["eval"]]
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    providers = packages_distributions() | {"fla": ["fla-core"]}

    imported = set()
    for folder in ("app", "engine", "kernels"):
        for file in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Import):
                    imported |= {alias.name.split(".")[0] for alias in node.names}
                elif isinstance(node, ast.ImportFrom) and node.level == 0:
                    imported.add(node.module.split(".")[0])
    foreign = {name for name in imported - sys.stdlib_module_names if not name.startswith("k3x")}
    assert "torch" in foreign
    assert not {
        name
        for name in foreign
        if not declared & set(map(canonicalize_name, providers.get(name, [name])))
    }
