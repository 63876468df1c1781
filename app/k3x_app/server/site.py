"""The script that Streamlit runs for every page."""

from k3x_app.server.menu import sections
from k3x_app.ui.shell import run_site
from k3x_app.views import VIEWS

run_site(sections(), {view.route: view.opening for view in VIEWS})
