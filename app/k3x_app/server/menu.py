"""The site's pages, by section of the menu."""

from copy import copy
from threading import Lock

import streamlit as st
from cachetools import LRUCache, cached

from k3x_app.course import watching
from k3x_app.course.course import Course
from k3x_app.course.navigation import course_pages
from k3x_app.views import VIEWS


def sections() -> dict[str, list[st.Page]]:
    """Making the pages would be a fifth of every run. Each gets copies, as a run marks its page."""
    return {name: list(map(copy, pages)) for name, pages in _made_for(watching.current()).items()}


# The pages refer to their course, so no later one can take its id.
@cached(LRUCache(1), key=id, lock=Lock())
def _made_for(course: Course) -> dict[str, list[st.Page]]:
    made: dict[str, list[st.Page]] = {}
    for view in VIEWS:
        page = st.Page(view.script, title=view.title, url_path=view.folder, default=not view.route)
        made.setdefault(view.section, []).append(page)
    for name, pages in course_pages(course).items():
        # A team may give a part of its course the name of a section of the menu.
        made.setdefault(name, []).extend(pages)
    return made
