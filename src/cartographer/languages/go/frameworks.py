"""What calls to Go's frameworks and libraries mean. The first match wins."""

from cartographer.languages.verbs import TITLE_VERBS, UPPER_VERBS, any_of
from cartographer.records.layout import Api

_UPPER_VERBS = any_of(*UPPER_VERBS)
_TITLE_VERBS = any_of(*TITLE_VERBS)

_HTTP = "net/http"
_CHI = "github.com/go-chi/chi{,/v5}"
_GORILLA = "github.com/gorilla/mux"
_HTTPROUTER = "github.com/julienschmidt/httprouter"
_COBRA = "github.com/spf13/cobra.Command"
_URFAVE = "github.com/urfave/cli{,/v2,/v3}"


def _grouped(framework: str, package: str, makers: str, verbs: str, target: str) -> list[Api]:
    """A framework whose routers have a method for each verb, and `Group` for a prefix."""
    return [
        Api(f"{package}.{makers}", "application", framework),
        Api(f"{package}.*().{{Group,Route}}", "router", framework, "0"),
        Api(f"{package}.*().{verbs}", "route", framework, "0", target, "*"),
        Api(f"{package}.*().{{Any,All}}", "route", framework, "0", target),
    ]


_WEB = [
    Api(f"{_HTTP}.NewServeMux", "application", _HTTP),
    Api(f"{_HTTP}.{{,NewServeMux().,ServeMux().}}{{Handle,HandleFunc}}", "route", _HTTP, "0"),
    *_grouped("Gin", "github.com/gin-gonic/gin", "{New,Default}", _UPPER_VERBS, "-1"),
    *_grouped("Echo", "github.com/labstack/echo{,/v4,/v5}", "New", _UPPER_VERBS, "1"),
    *_grouped("Fiber", "github.com/gofiber/fiber{,/v2,/v3}", "New", _TITLE_VERBS, "-1"),
    *_grouped("chi", _CHI, "{NewRouter,NewMux}", _TITLE_VERBS, "1"),
    Api(f"{_CHI}.*().Mount", "mount", "chi", "0", "1"),
    Api(f"{_CHI}.*().{{Handle,HandleFunc}}", "route", "chi", "0"),
    Api(f"{_CHI}.*().{{Method,MethodFunc}}", "route", "chi", "1", method="0"),
    Api(f"{_GORILLA}.NewRouter", "application", "gorilla/mux"),
    Api(f"{_GORILLA}.*().{{PathPrefix,Path}}", "router", "gorilla/mux", "0"),
    Api(f"{_GORILLA}.*().{{Handle,HandleFunc}}", "route", "gorilla/mux", "0"),
    Api(f"{_GORILLA}.*().{{Handler,HandlerFunc}}", "route", "gorilla/mux"),
    *_grouped("httprouter", _HTTPROUTER, "New", _UPPER_VERBS, "1"),
    Api(f"{_HTTPROUTER}.*().{{Handle,Handler,HandlerFunc}}", "route", "httprouter", "1", "2", "0"),
]

_COMMANDS = [
    Api(_COBRA, "router", "cobra", "Use"),
    Api(f"{_COBRA}().AddCommand", "mount", "cobra", target="*"),
    Api(f"{_COBRA}().{{Run,RunE}}=", "command", "cobra"),
    Api(f"{_COBRA}().Execute{{,C,Context,ContextC}}", "start", "cobra"),
    Api(f"{_URFAVE}.{{App,NewApp,Command}}().{{Run,RunContext}}", "start", "urfave/cli"),
    Api(f"{_URFAVE}.Command", "router", "urfave/cli", "Name"),
    Api(f"{_URFAVE}.Command().Action=", "command", "urfave/cli"),
]

_QUERIES = "{Query,QueryRow,Exec,Get,Select,NamedExec}{,Context}"
_GORM_QUERIES = "{Find,First,Take,Last,Create,Save,Update,Updates,Delete,Count,Scan,Exec}"
_REQUESTS = "{Do,Get,Head,Post,PostForm}"
_FILE_CALLS = "{Open,OpenFile,Create,ReadFile,WriteFile,ReadDir,Remove,RemoveAll,Rename,MkdirAll}"

_EFFECTS = [
    Api(f"{{database/sql,github.com/jmoiron/sqlx}}.{{DB,Tx,Conn,Stmt}}().{_QUERIES}", "database"),
    Api("github.com/jackc/pgx*().{Query,QueryRow,Exec}", "database"),
    Api(f"{{gorm.io,github.com/jinzhu}}/gorm.DB*.{_GORM_QUERIES}", "database"),
    Api(f"{_HTTP}.{{,Client().,DefaultClient.}}{_REQUESTS}", "network"),
    Api("net.{Dial,DialTimeout,Dialer().Dial,Dialer().DialContext}", "network"),
    Api(f"{{os,io/ioutil}}.{_FILE_CALLS}", "files"),
    Api("os/exec.{Command,CommandContext}", "process"),
]

APIS = (*_WEB, *_COMMANDS, *_EFFECTS)
