"""Scripted models that write from what they are shown."""

import json
import re

from tests.model_server import says, text_of


def fields_of(request):
    """The passages that a request asks for."""
    schema = re.search(r"schema:\n(.*)", request["messages"][0]["content"])[1]
    return list(json.loads(schema)["properties"])


def first_place(request):
    file, line = re.search(r"([\w/]+\.py):(\d+)", text_of(request)).groups()
    return {"file": file, "line": int(line)}


def writing(text="It turns a port into a table.", **special):
    """A narrator that gives every passage this text and a true citation, but for `special`."""

    def answer(request):
        if "core_files" in fields_of(request):
            return says("I cannot choose.")
        usual = {"text": text, "citations": [first_place(request)]}
        return says({field: usual | special.get(field, {}) for field in fields_of(request)})

    return answer
