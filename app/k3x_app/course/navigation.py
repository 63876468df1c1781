"""The course's part of the site's menu."""

from functools import partial

import streamlit as st

from k3x_app.course.course import Course
from k3x_app.course.pages import assessment, chapter, contents, glossary, team


def course_pages(course: Course) -> dict[str, list[st.Page]]:
    """Menu sections: the course's own pages, then one section for each part."""
    sections = {
        "Course": [
            st.Page(partial(contents.show, course), title="Contents", url_path="course"),
            st.Page(partial(glossary.show, course), title="Glossary", url_path="glossary"),
        ]
    }
    for part, chapters in course.parts.items():
        sections.setdefault(part, []).extend(
            st.Page(partial(chapter.show, course, each), title=each.label, url_path=each.route)
            for each in chapters
        )
    sections.setdefault("Afterwards", []).extend(
        [
            st.Page(partial(assessment.show, course), title="Assessment", url_path="assessment"),
            st.Page(partial(team.show, course), title="Your team", url_path="team"),
        ]
    )
    return sections
