"""A visitor without a browser, who speaks Streamlit's protocol over its websocket."""

import uuid
from urllib.parse import urljoin, urlsplit

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

from .streamlit_internals import ROUTES, SOCKET_ROUTE

PATIENCE_SECONDS = 180


def direct_session():
    """An HTTP client that goes straight to loopback, whatever proxy the environment names."""
    http = requests.Session()
    http.trust_env = False
    return http


def open_socket(url, **options):
    address = "ws" + url.removeprefix("http") + SOCKET_ROUTE
    return connect(address, subprotocols=["streamlit"], proxy=None, max_size=None, **options)


def element_in(frame, earlier):
    """`earlier` gathers the elements so far: a browser that has one is only sent its hash again."""
    message = ForwardMsg.FromString(frame)
    return earlier.setdefault(message.ref_hash or message.hash, message.delta.new_element)


def ends_run(message):
    ended = message.HasField("script_finished")
    return ended and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN


class Visitor:
    def __init__(self, url, password=None, expects_refusals=False):
        self.url, self._expects_refusals = url, expects_refusals
        self.http = direct_session()
        if password:
            self.http.post(f"{url}/", data={"password": password}).raise_for_status()
        self.http.get(f"{url}{ROUTES}/health").raise_for_status()  # sets the cookie for uploads
        cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in self.http.cookies)
        self._connection = open_socket(url, additional_headers={"Cookie": cookies}, max_queue=None)
        self._route = self._query = ""
        self._elements, self._blocks = {}, {}
        self.session = None

    def __enter__(self):
        self._socket = self._connection.__enter__()
        return self

    def __exit__(self, *_):
        self._socket.close()
        self.http.close()

    def open(self, path):
        link = urlsplit(path)
        self._route, self._query = link.path.strip("/"), link.query
        self._rerun()
        return self.wait()

    def type(self, text, label="Prompt"):
        self._rerun(WidgetState(id=self._widget("text_area", label).id, string_value=text))
        return self.wait()

    def press(self, label):
        """Does not wait, as a button may start long work."""
        self._rerun(WidgetState(id=self._widget("button", label).id, trigger_value=True))
        return self

    def upload(self, name, data, label=""):
        request = BackMsg()
        request.file_urls_request.request_id = uuid.uuid4().hex
        request.file_urls_request.session_id = self.session.initialize.session_id
        request.file_urls_request.file_names.append(name)
        self._socket.send(request.SerializeToString())
        while not (message := self.receive()).HasField("file_urls_response"):
            pass
        urls = message.file_urls_response.file_urls[0]
        token = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]}
        address = urljoin(f"{self.url}/", urls.upload_url.lstrip("/"))
        self.http.put(address, files={"file": (name, data)}, headers=token).raise_for_status()
        state = WidgetState(id=self._widget("file_uploader", label).id)
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(data), file_id=urls.file_id, file_urls=urls
        )
        self._rerun(state)
        return self.wait()

    def elements(self, kind):
        placed = (element for _, element in sorted(self._elements.items()))
        return [getattr(element, kind) for element in placed if element.HasField(kind)]

    def words(self):
        """What the page says in its notices and refusals."""
        return " ".join(each.body for kind in ("html", "text") for each in self.elements(kind))

    def page_parts(self):
        """Every container and element on the page."""
        return [*self._blocks.values(), *self._elements.values()]

    def figure(self, name):
        """The blob that the page sent to this figure."""
        sent = {figure.component_name: figure.bytes for figure in self.elements("bidi_component")}
        return sent[f"k3x-{name}"]

    def wait(self):
        """Until the page has run to its end."""
        while not ends_run(self.receive()):
            pass
        return self

    def receive(self):
        """One message. Raises if it shows a failure."""
        message = ForwardMsg.FromString(self._socket.recv(PATIENCE_SECONDS))
        assert not message.HasField("page_not_found"), f"There is no page /{self._route}."
        if message.HasField("new_session"):
            self.session, self._elements, self._blocks = message.new_session, {}, {}
        elif message.delta.HasField("new_element"):
            element = message.delta.new_element
            assert not element.HasField("exception"), element.exception
            self._elements[tuple(message.metadata.delta_path)] = element
        elif message.delta.HasField("add_block"):
            self._blocks[tuple(message.metadata.delta_path)] = message.delta.add_block
        block = message.delta.add_block.id
        refused = "-refusal-" in block and not self._expects_refusals
        assert "-failure-" not in block and not refused, f"The page raised: {block}"
        return message

    def _widget(self, kind, label):
        matches = [widget for widget in self.elements(kind) if widget.label.startswith(label)]
        assert matches, f"No {kind} {label!r} among {[w.label for w in self.elements(kind)]}."
        return matches[0]

    def _rerun(self, *changed):
        message = BackMsg()
        message.rerun_script.page_name = self._route
        message.rerun_script.query_string, self._query = self._query, ""
        message.rerun_script.widget_states.widgets.extend(changed)
        self._socket.send(message.SerializeToString())
