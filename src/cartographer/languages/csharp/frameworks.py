"""What the calls and attributes of well-known libraries mean.

A `using` does not say which names it brings, so outside types are known by their own name alone.
"""

from cartographer.languages.verbs import TITLE_VERBS
from cartographer.records.layout import Api

_WEB = "ASP.NET"
_APPLICATION = "WebApplication.{CreateBuilder().Build,CreateSlimBuilder().Build,Create}"
_CONTEXT = "{DbContext,IdentityDbContext,IdentityDbContext<>}"
_ROUTERS = [
    f"{router}(){groups}"
    for router in (_APPLICATION, "{WebApplication,IEndpointRouteBuilder,RouteGroupBuilder}")
    for groups in ("", ".MapGroup*")
]

APIS = (
    Api(_APPLICATION, "application", _WEB),
    Api("RouteAttribute", "route", _WEB, "0"),
    *[Api(f"Http{verb}Attribute", "route", _WEB, "0", method=verb.upper()) for verb in TITLE_VERBS],
    *[
        Api(f"{router}.Map{verb}", "route", _WEB, "0|pattern", method=verb.upper())
        for router in _ROUTERS
        for verb in TITLE_VERBS
    ],
    *[Api(f"{router}.MapGroup", "router", _WEB, "0|prefix") for router in _ROUTERS],
    Api(f"{_CONTEXT}().{{SaveChanges,Find,Add,AddRange}}{{,Async}}", "database"),
    Api(f"{_CONTEXT}().{{Set,Update,Remove,RemoveRange}}", "database"),
    Api(f"{_CONTEXT}().Database.{{Execute,SqlQuery,Migrate,Ensure}}*", "database"),
    # These are the repositories of Ardalis.Specification, which wrap Entity Framework.
    Api("{,I,IRead}RepositoryBase<>().*Async", "database"),
    Api("IMongoCollection<>().{Find,Insert,Update,Replace,Delete,Aggregate}*", "database"),
    Api("DbSet<>().*", "database"),
    Api("{Sql,Db,IDb,Npgsql,Sqlite}{Command,Connection}().{Execute,Query}*", "database"),
    Api("HttpClient().{Get,Post,Put,Patch,Delete,Send}*", "network"),
    Api("{,System.IO.}File.{Read,Write,Append,Open,Create,Copy,Move,Delete}*", "files"),
    Api("FileStream", "files"),
    Api("Process.Start", "process"),
)
