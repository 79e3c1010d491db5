"""Types a job's lambda: in `Enqueue<Mail>(mail => mail.Send())`, its parameter is a `Mail`."""

from cartographer.records.expressions import Defined, plain_name
from cartographer.records.facts import Facts, Function

_SCHEDULERS = frozenset({"Enqueue", "Schedule", "ContinueJobWith", "AddOrUpdate"})


def amend(path: str, facts: Facts) -> None:
    for site in facts.sites:
        if not site.type_arguments or plain_name(site.callee) not in _SCHEDULERS:
            continue
        for argument in (*site.arguments, *(site.keywords or {}).values()):
            job = facts.scopes[argument.scope] if type(argument) is Defined else None
            if type(job) is Function and job.parameters:
                job.variables[job.parameters[0].name].declared = site.type_arguments[0]
