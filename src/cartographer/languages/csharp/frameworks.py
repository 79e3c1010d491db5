"""What the calls and attributes of well-known libraries mean.

A `using` does not say which names it brings, so outside types are known by their own name alone.
"""

from cartographer.languages.csharp.routes import VERBS
from cartographer.records.layout import Api

_WEB = "ASP.NET"
_APPLICATION = "WebApplication.{CreateBuilder().Build,CreateSlimBuilder().Build,Create}"
_ROUTERS = [
    f"{router}(){groups}"
    for router in (_APPLICATION, "{WebApplication,IEndpointRouteBuilder,RouteGroupBuilder}")
    for groups in ("", ".MapGroup*")
]

APIS = (
    Api(_APPLICATION, "application", _WEB),
    Api("RouteAttribute", "route", _WEB, "0"),
    *[Api(f"Http{verb}Attribute", "route", _WEB, "0", method=verb.upper()) for verb in VERBS],
    *[
        Api(f"{router}.Map{verb}", "route", _WEB, "0|pattern", method=verb.upper())
        for router in _ROUTERS
        for verb in VERBS
    ],
    *[Api(f"{router}.MapGroup", "router", _WEB, "0|prefix") for router in _ROUTERS],
    Api("{DbContext,IdentityDbContext,IdentityDbContext<>}().SaveChanges{,Async}", "database"),
    Api("DbSet<>().*", "database"),
    Api("{Sql,Db,IDb,Npgsql,Sqlite}{Command,Connection}().{Execute,Query}*", "database"),
    Api("HttpClient().{Get,Post,Put,Patch,Delete,Send}*", "network"),
    Api("{,System.IO.}File.{Read,Write,Append,Open,Create,Copy,Move,Delete}*", "files"),
    Api("FileStream", "files"),
    Api("Process.Start", "process"),
)
