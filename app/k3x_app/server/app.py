"""Puts the site, the worker and the guards together, and serves them."""

import asyncio
import gc
import importlib
import logging
import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import replace

import streamlit as st
import uvicorn
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route

from k3x_app.course import watching, widget_lookup
from k3x_app.course.roster import identity
from k3x_app.locations import MODULES_ROUTE, PACKAGE
from k3x_app.logs import withhold_exception_messages
from k3x_app.server.address import Address
from k3x_app.server.config import streamlit_options
from k3x_app.server.downloads import send_download
from k3x_app.server.failures import show_failure
from k3x_app.server.gate import PasswordGate
from k3x_app.server.modules import Modules
from k3x_app.server.origin import SameOrigin
from k3x_app.server.roster_access import ProxysWordOnly, first_leads_link, join
from k3x_app.server.upload_room import UploadRoom
from k3x_app.streamlit_internals import set_options
from k3x_app.ui.downloads import ROUTE as DOWNLOAD_ROUTE
from k3x_app.worker import Settings, shared_worker
from k3x_app.worker.session import shared_tokenizer

_PAGES_NEED = (
    "k3x_app.ui.charts",
    "k3x_app.explorable",
    "k3x_app.ui.trace_view",
    "k3x_app.server.menu",
)
_COLLECT_EVERY_SECONDS = 15


def serve(address: Address, settings: Settings, password: str | None, open_browser: bool) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    withhold_exception_messages()
    # A class that opens a chapter makes hundreds of threads, and each that waits for the GIL wakes
    # this often.
    sys.setswitchinterval(0.05)
    with address.listen() as listener:
        address = replace(address, port=listener.getsockname()[1])
        print("Loading the model...", flush=True)
        hosted = bool(password or address.base or not address.is_loopback)
        set_options(streamlit_options(address, hosted))
        with ThreadPoolExecutor(1) as pool:  # on another core, while the model loads
            warming = pool.submit(_warm_up_pages)
            shared_worker(settings)
            shared_tokenizer()
            warming.result()
        # Starlette would spool an upload of more than 1 MB to a temporary file.
        MultiPartParser.spool_max_size = (st.get_option("server.maxUploadSize") + 1) << 20
        # Not App.run(), which watches and writes files in the user's home folder.
        app, header = _build_app(address, password, open_browser), identity.setting.header
        config = uvicorn.Config(
            ProxysWordOnly(app, header) if header else app,
            proxy_headers=not header,
            access_log=False,  # a shared link may hold a prompt
            log_level="warning",
            ws_per_message_deflate=False,  # floats are slow to compress and barely shrink
            timeout_graceful_shutdown=3,
        )
        uvicorn.Server(config).run(sockets=[listener])


def _build_app(address: Address, password: str | None, open_browser: bool) -> st.App:
    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        collector = asyncio.create_task(_collect_garbage())
        runtime = shared_worker().info.runtime
        if runtime.notice:
            print(runtime.notice)
        if for_the_lead := first_leads_link(address.url):
            print(for_the_lead)
        print(f"K3 Explainer is ready at {address.url} ({runtime})", flush=True)
        if open_browser:
            _open_in_browser(address.url)
        yield
        collector.cancel()
        shared_worker().close()

    health_paths = {"/healthz", f"{address.base}/healthz"}
    modules = Mount(address.base + MODULES_ROUTE, Modules(directory=PACKAGE))
    downloads = Route(f"{address.base}{DOWNLOAD_ROUTE}/{{secret}}", send_download)
    personal_links = Route(address.base + identity.JOIN_ROUTE, join)
    most_uploaded = st.get_option("server.maxUploadSize") << 20
    guards = [Middleware(SameOrigin), Middleware(UploadRoom, most_uploaded)]
    if password is not None:
        guards.insert(0, Middleware(PasswordGate, password, address.base, health_paths))
    return st.App(
        PACKAGE / "server" / "site.py",
        lifespan=lifespan,
        routes=[
            modules,
            downloads,
            personal_links,
            *(Route(path, _health) for path in health_paths),
        ],
        middleware=guards,
        on_script_error=show_failure,
    )


def _warm_up_pages() -> None:
    """Spares the first visitor two seconds."""
    for module in _PAGES_NEED:
        importlib.import_module(module)
    watching.current()
    for name in widget_lookup.names():
        widget_lookup.find(name)
    gc.freeze()  # what is loaded by now stays, so no collection need look at it


async def _collect_garbage() -> None:
    """Python counts objects, not bytes, and would leave a few large arrays in a cycle for long."""
    while True:
        await asyncio.sleep(_COLLECT_EVERY_SECONDS)
        gc.collect()


def _open_in_browser(url: str) -> None:
    # Without a desktop, Python would start a text browser in the server's own terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


async def _health(_: Request) -> JSONResponse:
    ready = shared_worker().ready
    return JSONResponse(
        {"status": "ready" if ready else "restarting"},
        status_code=200 if ready else 503,
        headers={"Cache-Control": "no-store"},
    )
