"""What calls to Rust's frameworks and libraries mean. The first match wins."""

from cartographer.languages.verbs import VERBS, any_of
from cartographer.records.layout import Api

ROUTE_VERBS = (*VERBS, "any")

_VERBS = any_of(*ROUTE_VERBS)
_AXUM = "axum.{,routing.}Router"
_ACTIX = "actix_web.{App,Scope,web.scope,web.resource,web.ServiceConfig}"

_WEB = [
    Api("{axum.serve,axum.Server.bind,axum_server.bind}", "application", "axum"),
    Api(f"{_AXUM}.new", "router", "axum"),
    Api(f"{_AXUM}*.route", "route", "axum", "0", method="<verb>"),
    Api(f"{_AXUM}*.nest", "mount", "axum", "0"),
    Api(f"{_AXUM}*.merge", "mount", "axum"),
    Api("actix_web.App.new", "application", "Actix Web"),
    Api("actix_web.web.{scope,resource}", "router", "Actix Web", "0"),
    Api(f"{_ACTIX}*.route", "route", "Actix Web", "0", method="<verb>"),
    Api(f"{_ACTIX}*.to", "route", "Actix Web"),
    Api(f"{_ACTIX}*.service", "mount", "Actix Web"),
    Api(f"actix_web.{_VERBS}", "route", "Actix Web", "0", method="*"),
    Api("rocket.{build,custom}", "application", "Rocket"),
    Api("rocket.*.mount", "mount", "Rocket", "0"),
    Api(f"rocket.{_VERBS}", "route", "Rocket", "0", method="*"),
]

_FILE_CALLS = (
    "{read,read_to_string,read_dir,write,copy,rename,create_dir_all,remove_file,remove_dir_all,"
    "File.open,File.create,OpenOptions.new}"
)

_EFFECTS = [
    Api("sqlx.{query,query_as,query_scalar}", "database"),
    Api("diesel.{insert_into,update,delete,sql_query}", "database"),
    Api(
        "rusqlite.{Connection,Transaction}().{execute,execute_batch,query_row,prepare}", "database"
    ),
    Api("reqwest.{,blocking.}{get,Client*.send,Client*.execute}", "network"),
    Api("{std,tokio}.net.TcpStream.connect", "network"),
    Api(f"{{std,tokio}}.fs.{_FILE_CALLS}", "files"),
    Api("{std,tokio}.process.Command.new", "process"),
]

APIS = (*_WEB, *_EFFECTS)
