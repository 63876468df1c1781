"""The real site behind a password and a base path, with its files and connections watched."""

import re
import shutil
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
import streamlit
from harness.server import ROOT, running_server, wait_until
from harness.streamlit_internals import ROUTES
from harness.visitor import Visitor, direct_session, open_socket
from websockets.exceptions import InvalidStatus

pytestmark = pytest.mark.slow

PASSWORD = "open sesame"
NAMED_PROXY = "127.0.0.2"
PRIVATE = "Zebulon's private words"


@pytest.fixture(scope="module")
def server():
    env = {
        "K3X_PASSWORD": PASSWORD,
        "PYTHONPATH": str(ROOT / "tests" / "harness" / "audit"),
        "PYTHONDONTWRITEBYTECODE": "1",
        "FORWARDED_ALLOW_IPS": NAMED_PROXY,
    }
    with running_server("--base-path", "/team/k3", "--device", "cpu", env=env) as server:
        yield server


@pytest.fixture
def visitor(server):
    with Visitor(server.url, PASSWORD) as visitor:
        yield visitor


def health(server):
    response = direct_session().get(f"{server.url}/healthz")
    return response.status_code, response.json()["status"]


def test_the_health_check_is_open_with_and_without_the_base_path(server):
    assert health(server) == (200, "ready")
    root = server.url.removesuffix("/team/k3")
    assert direct_session().get(f"{root}/healthz").json() == {"status": "ready"}


def test_only_javascript_is_served_from_the_package(server, visitor):
    def get(path):
        return visitor.http.get(f"{server.url}/modules/{path}")

    script = get("views/routing/routing.js")
    assert "export default" in script.text
    assert script.headers["Cache-Control"] == "no-cache"
    assert script.headers["Content-Type"].startswith("text/javascript")
    others = ["views/routing/page.py", "server/sign_in.html", "views/routing", "views/absent.js"]
    assert [get(path).status_code for path in others] == [404] * len(others)


def test_everything_else_needs_the_sign_in(server, visitor):
    visitor.open("/attention")
    paths = ["/", "/attention", "/modules/figures/lib/index.js", "/favicon.png"]
    paths += [f"{ROUTES}/health", f"{ROUTES}/metrics", "/healthz/"]
    for path in paths:
        refusal = direct_session().get(server.url + path)
        assert (refusal.status_code, 'type="password"' in refusal.text) == (401, True), path
        assert visitor.http.get(server.url + path).ok, path
    upload = f"{server.url}{ROUTES}/upload_file/{visitor.session.initialize.session_id}/file"
    assert direct_session().put(upload, files={"file": b"text"}).status_code == 401
    assert direct_session().get(f"{server.url}/media/any.csv").status_code == 401
    with pytest.raises(InvalidStatus, match="403"), open_socket(server.url):
        pass


def test_another_sites_page_gets_no_websocket_even_when_signed_in(server, visitor):
    cookie = {"Cookie": f"k3x_session={visitor.http.cookies['k3x_session']}"}
    foreign = {"additional_headers": cookie, "origin": "http://elsewhere.invalid"}
    with pytest.raises(InvalidStatus, match="403"), open_socket(server.url, **foreign):
        pass
    assert "AUDIT sought" not in server.log


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has many loopback addresses")
def test_only_a_named_proxy_is_believed_about_who_is_guessing(server):
    """Each proxy connects from an address of its own, as nginx does across Docker's bridge."""
    site = urlsplit(server.url)

    def guess(proxy, visitor):
        form = {"Content-Type": "application/x-www-form-urlencoded", "X-Forwarded-For": visitor}
        with closing(HTTPConnection(site.netloc, source_address=(proxy, 0))) as connection:
            connection.request("POST", f"{site.path}/", "password=wrong", form)
            return connection.getresponse().status

    visitors = [f"127.0.1.{n}" for n in range(1, 7)]
    assert [guess(NAMED_PROXY, visitor) for visitor in visitors] == [401] * 6
    assert [guess(NAMED_PROXY, "127.0.1.9") for _ in visitors] == [401] * 5 + [429]
    assert "FORWARDED_ALLOW_IPS" not in server.log
    assert [guess("127.0.0.3", visitor) for visitor in visitors] == [401] * 5 + [429]
    assert server.log.count("Ignored X-Forwarded-For from 127.0.0.3") == 1


def test_a_visitor_sees_their_own_prompt_and_nobody_elses(server, visitor):
    opening = visitor.open("/routing").figure("routing")
    with Visitor(server.url, PASSWORD) as other:
        assert other.open("/routing").type(PRIVATE).figure("routing") != opening
        assert visitor.open("/routing").figure("routing") == opening


def test_prompts_reach_neither_disk_nor_log_nor_another_host(server, visitor):
    already = len(server.log)
    visitor.http.get(f"{server.url}/attention", params={"prompt": PRIVATE})
    visitor.open("/attention").type(PRIVATE)
    # Large enough that Starlette would, by default, spool it to a temporary file.
    table = "prompt\n" + "".join(f"{PRIVATE} {n} {'and more ' * 150}\n" for n in range(1500))
    visitor.open("/prompts?workload=own").upload("private.csv", table.encode())
    assert any("1,500 prompts" in part.body for part in visitor.elements("html"))
    assert server.log[already:] == ""
    assert "AUDIT sought" not in server.log


def test_only_the_worker_loads_torch(server, visitor):
    for path in ["/", "/state", "/depth", "/cache", "/predict", "/compare", "/kernels"]:
        visitor.open(path)
    (worker,) = psutil.Process(server.process.pid).children()
    assert re.findall(r"AUDIT torch in (\d+)", server.log) == [str(worker.pid)]


def test_a_visit_carries_on_after_the_worker_is_killed(server, visitor):
    before = visitor.open("/routing").figure("routing")
    (worker,) = psutil.Process(server.process.pid).children()
    worker.kill()
    wait_until(lambda: health(server) == (503, "restarting"), "the loss to be noticed")
    assert visitor.open("/routing").figure("routing") == before
    assert health(server) == (200, "ready")


def test_stopping_the_server_stops_its_worker(server):
    (worker,) = psutil.Process(server.process.pid).children()
    server.stop()
    assert not worker.is_running()


@pytest.fixture(scope="module")
def odd_install(tmp_path_factory):
    """A server whose Streamlit lies outside site-packages, and whose kernels cannot load."""
    folder = tmp_path_factory.mktemp("odd")
    shutil.copytree(streamlit.__path__[0], folder / "streamlit")
    refuse = "lambda *_: k3x_kernels.selection._instead('Triton is not installed')"
    patch = f"import k3x_kernels; k3x_kernels.select_ops = {refuse}"
    (folder / "sitecustomize.py").write_text(patch, encoding="utf-8")
    with running_server(env={"PYTHONPATH": str(folder)}) as server:
        yield server


def test_it_starts_when_streamlit_is_installed_outside_site_packages(odd_install):
    assert '<div id="root">' in direct_session().get(odd_install.url).text


def test_a_page_says_when_the_kernels_cannot_run(odd_install):
    with Visitor(odd_install.url) as visitor:
        words = visitor.open("/attention").words()
        assert visitor.figure("attention")
    assert "slower PyTorch path" in words and "Triton is not installed" in words


def test_a_pages_failure_is_logged_and_shown_without_its_message(tmp_path):
    script = f"""
import sys
sys.path.append({str(ROOT / "tests")!r})
from streamlit.testing.v1 import AppTest
from k3x_app.logs import withhold_exception_messages
from k3x_app.server.address import Address
from k3x_app.server.config import streamlit_options
from k3x_app.streamlit_internals import set_options

set_options(streamlit_options(Address("127.0.0.1", 0, ""), hosted=True))
withhold_exception_messages()

def page(prompt):
    from harness.streamlit_internals import report_failure
    from k3x_app.server.failures import show_failure
    try:
        int(prompt)
    except ValueError as error:
        report_failure(error, show_failure)

shown = AppTest.from_function(page, args=({PRIVATE!r},), default_timeout=60).run()
print([element.value for element in [*shown.error, *shown.text, *shown.exception]])
"""
    (tmp_path / "fail.py").write_text(script, encoding="utf-8")
    done = subprocess.run([sys.executable, tmp_path / "fail.py"], capture_output=True, text=True)
    assert (
        done.stdout == "['Something went wrong on the server.', 'Reload the page to carry on.']\n"
    )
    assert "in page" in done.stderr and "ValueError" in done.stderr
    assert "Zebulon" not in done.stderr
