"""The HTTP method that a call shows by how it is written, whatever it goes on to run."""

import re

from cartographer.records import expressions as form
from cartographer.records.expressions import plain_name
from cartographer.records.facts import Class, Scope
from cartographer.system.addresses import verb_in
from cartographer.system.terms import Call

# Such as `post`, `apiPost` and `postJson`, but not `postComment`.
_ONLY_VERB = re.compile(
    r"[_$]?(?:api|http|do|send|ajax)?(get|post|put|patch|delete)_?(?:request|json|data|form)?(?:async)?",
    re.IGNORECASE,
)


def method_of_call(call: Call) -> str:
    site, scopes = call.site, call.unit.facts.scopes
    options = [scopes[each.scope] for each in site.arguments if type(each) is form.Defined]
    words = [each.text for each in site.arguments[:2] if type(each) is form.Text]
    named = _ONLY_VERB.fullmatch(plain_name(site.callee))
    stated = (*map(method_in, options), *[w for w in words if verb_in(w) == w], named and named[1])
    return next(filter(None, stated), "").upper()


def method_in(literal: Scope) -> str:
    method = literal.variables.get("method") if type(literal) is Class else None
    texts = [each.text for each in method.values if type(each) is form.Text] if method else []
    return verb_in(texts[0]) if texts else ""
