"""What the calls and attributes of well-known libraries mean.

A global function keeps the `()` of its key.
"""

from cartographer.languages.verbs import VERBS, any_of
from cartographer.records.layout import Api

# The lowering makes these calls up. No real name can clash with them.
LARAVEL_ROUTE = "<Laravel route>"
LARAVEL_MOUNT = "<Laravel mount>"
CONSOLE_COMMAND = "<console command>"

_SYMFONY_ROUTE = (
    "{Symfony.Component.Routing.Attribute,Symfony.Component.Routing.Annotation,"
    "Sensio.Bundle.FrameworkExtraBundle.Configuration}.Route"
)
_SLIM_VERBS = any_of(*VERBS, "any")
_MODEL = "Illuminate.{Database.Eloquent.Model,Foundation.Auth.User}"
_BUILDER = "Illuminate.Database.{Eloquent.Builder,Query.Builder,Eloquent.Relations.*}"
_RUNS_QUERY = (
    "{get,first,firstOrFail,find,findOrFail,paginate,count,exists,pluck,create,insert,update,"
    "delete,save,attach,detach,sync}"
)
_FACADES = "Illuminate.Support.Facades"

APIS = (
    Api("Illuminate.Http.Request.capture", "application", "Laravel"),
    Api(LARAVEL_ROUTE, "route", "Laravel", "0"),
    Api(LARAVEL_MOUNT, "mount", "Laravel", "0"),
    Api(CONSOLE_COMMAND, "command", "Console", "0"),
    Api(f"{_SYMFONY_ROUTE}.prefix", "router", "Symfony", "0|path"),
    Api(_SYMFONY_ROUTE, "route", "Symfony", "0|path", method="methods"),
    Api("Slim.{App,Factory.AppFactory.create}", "application", "Slim"),
    Api(
        f"Slim.{{App,Factory.AppFactory.create}}().{_SLIM_VERBS}",
        "route",
        "Slim",
        "0",
        method="*",
    ),
    Api(f"{_MODEL}.{{all,find,findOrFail,create,firstOrCreate,updateOrCreate}}", "database"),
    Api(f"{_MODEL}.{{query,where,whereIn,with,destroy}}", "database"),
    Api(f"{_MODEL}.{{first,count,paginate,latest,orderBy,select,firstOrNew}}", "database"),
    Api(f"{_BUILDER}(){{.,.*().}}{_RUNS_QUERY}", "database"),
    Api(f"{_MODEL}().{{save,update,delete,forceDelete,refresh,load,newQuery}}", "database"),
    Api(f"{_FACADES}.DB.{{table,select,insert,update,delete,statement}}", "database"),
    Api("Doctrine.ORM.EntityManager{,Interface}().{persist,remove,flush,find}", "database"),
    Api("Doctrine.ORM.EntityRepository().{find,createQueryBuilder}*", "database"),
    Api(
        "Doctrine.Bundle.DoctrineBundle.Repository.ServiceEntityRepository()"
        ".{find*,count,createQueryBuilder}",
        "database",
    ),
    Api("Doctrine.Persistence.Object{Manager,Repository}().{persist,flush,find*}", "database"),
    Api("Doctrine.ORM.EntityManager{,Interface}().getRepository().find*", "database"),
    Api("Doctrine.ORM.{Query(),QueryBuilder()*.getQuery()}.{get*Result,execute}", "database"),
    Api("Doctrine.DBAL.Connection().{execute,fetch,insert,update,delete}*", "database"),
    Api("{PDO,mysqli}().{query,exec,prepare}", "database"),
    Api("{mysqli_query,pg_query}()", "database"),
    Api(f"{_FACADES}.Http.{{get,post,put,patch,delete,send}}", "network"),
    Api("GuzzleHttp.Client{,Interface}().{request,send,get,post,put,patch,delete}", "network"),
    Api("Symfony.Contracts.HttpClient.HttpClientInterface().request", "network"),
    Api("Psr.Http.Client.ClientInterface().sendRequest", "network"),
    Api("{curl_exec,curl_multi_exec,fsockopen,stream_socket_client,mail}()", "network"),
    Api(f"{_FACADES}.Storage.{{get,put,delete,disk}}", "files"),
    Api("{file_get_contents,file_put_contents,fopen,readfile,unlink,rename}()", "files"),
    Api("{exec,shell_exec,system,passthru,proc_open,popen}()", "process"),
    Api("Symfony.Component.Process.Process().{run,mustRun,start}", "process"),
)
