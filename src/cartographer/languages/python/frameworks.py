"""What calls to Python's frameworks and libraries mean. The first match wins."""

from cartographer.languages.verbs import VERBS, any_of
from cartographer.records.layout import Api

_VERBS = any_of(*VERBS)


def _starlette_like(framework: str, owner: str) -> list[Api]:
    return [
        Api(f"{owner}.include_router", "mount", framework, "prefix", "0|router"),
        Api(f"{owner}.mount", "mount", framework, "0|path", "1|app"),
        Api(f"{owner}.{_VERBS}", "route", framework, "0|path", method="*"),
        Api(f"{owner}.{{route,api_route}}", "route", framework, "0|path", method="methods"),
        Api(f"{owner}.{{websocket,websocket_route}}", "route", framework, "0|path"),
        Api(f"{owner}.add_*route", "route", framework, "0|path", "1|endpoint", "methods"),
    ]


_DJANGO_URLS = "django.{urls,urls.conf,conf.urls}"
_AIOHTTP = "aiohttp.web.Application()"
_SANIC = "sanic.{Sanic,Blueprint}()"
_BOTTLE = "{bottle,bottle.Bottle()}"

_WEB = [
    Api("starlette.applications.Starlette", "application", "Starlette"),
    Api("starlette.routing.Router", "router", "Starlette"),
    Api("starlette.routing.*Route", "route", "Starlette", "0|path", "1|endpoint", "methods"),
    *_starlette_like("Starlette", "starlette.{applications.Starlette,routing.Router}()"),
    Api("rest_framework.routers.*Router", "router", "Django"),
    Api("rest_framework.routers.*Router().register", "route", "Django", "0|prefix", "1|viewset"),
    Api("ninja.NinjaAPI", "application", "Django Ninja"),
    Api("ninja.Router", "router", "Django Ninja"),
    Api("ninja.{NinjaAPI,Router}().add_router", "mount", "Django Ninja", "0|prefix", "1|router"),
    Api(f"ninja.{{NinjaAPI,Router}}().{_VERBS}", "route", "Django Ninja", "0|path", method="*"),
    Api("aiohttp.web.Application", "application", "aiohttp"),
    Api("aiohttp.web.RouteTableDef", "router", "aiohttp"),
    Api(f"{_AIOHTTP}.{{add_routes,router.add_routes}}", "mount", "aiohttp", target="0"),
    Api(f"{_AIOHTTP}.add_subapp", "mount", "aiohttp", "0|prefix", "1|subapp"),
    Api(f"aiohttp.web.RouteTableDef().{_VERBS}", "route", "aiohttp", "0|path", method="*"),
    Api(f"aiohttp.web.{_VERBS}", "route", "aiohttp", "0|path", "1|handler", "*"),
    *(
        Api(
            f"{_AIOHTTP}.router.add_{verb}", "route", "aiohttp", "0|path", "1|handler", verb.upper()
        )
        for verb in _VERBS.strip("{}").split(",")
    ),
    Api(f"{_AIOHTTP}.router.add_route", "route", "aiohttp", "1|path", "2|handler", "0|method"),
    Api("sanic.Sanic", "application", "Sanic"),
    Api("sanic.Blueprint", "router", "Sanic", "1|url_prefix"),
    Api(f"{_SANIC}.blueprint", "mount", "Sanic", "url_prefix", "0"),
    Api(f"{_SANIC}.{{route,websocket}}", "route", "Sanic", "0|uri", method="methods"),
    Api(f"{_SANIC}.{_VERBS}", "route", "Sanic", "0|uri", method="*"),
    Api(f"{_SANIC}.add_route", "route", "Sanic", "1|uri", "0|handler", "methods"),
    Api("bottle.Bottle", "application", "Bottle"),
    Api("bottle.Bottle().mount", "mount", "Bottle", "0|prefix", "1|app"),
    Api(f"{_BOTTLE}.route", "route", "Bottle", "0|path", "callback", "1|method"),
    Api(f"{_BOTTLE}.{_VERBS}", "route", "Bottle", "0|path", "callback", "*"),
    Api("tornado.web.Application", "application", "Tornado"),
    Api("tornado.web.{url,URLSpec}", "route", "Tornado", "0|pattern", "1|handler"),
]

_CLICK = "{click,rich_click,asyncclick}"
# A group is a decorated function, a decorated member of another group, or an instance.
_CLICK_GROUP = f"{_CLICK}.{{*group()(),*group(),Group()}}"

_COMMANDS = [
    Api(f"{_CLICK}.{{group,Group}}", "application", "click", "0|name"),
    Api(f"{_CLICK}.command", "command", "click", "0|name"),
    Api(f"{_CLICK_GROUP}.group", "router", "click", "0|name"),
    Api(f"{_CLICK_GROUP}.command", "command", "click", "0|name"),
    Api(f"{_CLICK_GROUP}.add_command", "mount", "click", "1|name", "0|cmd"),
    Api("typer.Typer", "application", "Typer", "name"),
    Api("typer.Typer().add_typer", "mount", "Typer", "name", "0"),
    Api("typer.Typer().command", "command", "Typer", "0|name"),
    Api("typer.run", "start", "Typer", target="0"),
    Api("flask.{Flask,Blueprint}().cli.command", "command", "Flask", "0|name"),
    Api("argparse.*.add_parser", "router", "argparse", "0|name"),
    Api("argparse.*.add_parser().set_defaults", "command", "argparse", target="func"),
]

_TASKS = [
    Api("celery.{Celery,app.Celery}", "application", "Celery"),
    Api(
        "celery.{shared_task,Celery().task,app.Celery().task,current_app.task}",
        "task",
        "Celery",
        "name",
    ),
    Api("{rq.decorators,django_rq}.job", "task", "RQ"),
    Api("{rq.Queue(),django_rq,django_rq.get_queue()}.enqueue", "task", "RQ", target="0"),
    Api("dramatiq.actor", "task", "Dramatiq", "actor_name"),
    Api("huey.*Huey", "application", "Huey"),
    Api("huey.{*Huey(),contrib.djhuey}.{task,*_task}", "task", "Huey", "name"),
]

_SQL = "{execute,executemany,executescript,commit,fetch*}"
_SESSION = "{add,add_all,commit,delete,exec,execute,flush,get,merge,query,scalar,scalars}"
_QUERY = (
    "{get,aget,create,acreate,*_or_create,bulk_*,update,all,filter,exclude,order_by,values,raw}"
)
_QUERY_END = "{count,exists,first,last,latest,aggregate,delete,save}"
_REDIS = "{get,mget,set,setex,delete,incr,expire,exists,publish,hget*,hset,lpush,rpush,sadd,zadd}"
_HTTP = any_of(*VERBS, "request", "send", "stream")

_EFFECTS = [
    # A wildcard would also match the methods of whatever a query returns, so each is named.
    Api(f"django.*.{{objects,_default_manager}}.{_QUERY}", "database"),
    Api(f"django.*.{{objects,_default_manager}}*.{_QUERY_END}", "database"),
    Api("django.{db.models,contrib.auth}.*().{save,asave,delete,adelete}", "database"),
    Api("django.shortcuts.get_{object,list}_or_404", "database"),
    Api(f"django.db.connection*.{_SQL}", "database"),
    Api(
        f"{{sqlalchemy,sqlmodel}}.*{{Session(),sessionmaker()(),scoped_session()}}.{_SESSION}",
        "database",
    ),
    Api(f"sqlalchemy.*{{Connection,connect,begin}}().{_SQL}", "database"),
    Api(f"flask_sqlalchemy.*.session.{_SESSION}", "database"),
    Api("flask_sqlalchemy.*.{query.get,all,first,count,*_or_404,paginate}", "database"),
    Api(
        f"{{sqlite3,aiosqlite,psycopg*,asyncpg,pymysql,MySQLdb,mysql,duckdb}}.*.{_SQL}", "database"
    ),
    Api("{pymongo,motor}.*.{find*,insert_*,update_*,replace_one,delete_*,aggregate}", "database"),
    Api("{peewee,tortoise}.*Model*.{create,get,select,filter,save,delete*}", "database"),
    Api(f"redis.*{{Redis,from_url}}().{_REDIS}", "database"),
    Api(f"{{requests,httpx}}.{_HTTP}", "network"),
    Api(f"{{requests,httpx,aiohttp}}.*{{Session,session,Client}}().{_HTTP}", "network"),
    Api("{urllib.request.urlopen,urllib3.request,urllib3.*().request}", "network"),
    Api("http.client.*Connection().{request,getresponse}", "network"),
    Api("socket.{create_connection,socket().connect,socket().send*,socket().recv*}", "network"),
    Api("{asyncio.open_connection,websockets.connect}", "network"),
    Api("boto3.client().{*_object,*_file,*_item,*_message,invoke,publish,query}", "network"),
    Api("{smtplib.SMTP*().send*,django.core.mail.send_mail}", "network"),
    Api("{open,builtins.open,io.open,codecs.open,gzip.open,tarfile.open,aiofiles.open}", "files"),
    Api("pathlib.*.{open,read_text,read_bytes,write_text,write_bytes,unlink}", "files"),
    Api("shutil.{copy,copy2,copyfile,copytree,move,rmtree}", "files"),
    Api("os.{remove,unlink,rename,replace}", "files"),
    Api("{json,pickle,yaml}.dump", "files"),
    Api("pandas.{read_sql*,*.to_sql}", "database"),
    Api("pandas.{read_csv,read_excel,read_parquet,*.to_csv,*.to_excel,*.to_parquet}", "files"),
    Api("{numpy,torch,joblib}.{load,save,dump}", "files"),
    Api("subprocess.{run,call,check_call,check_output,Popen}", "process"),
    Api("{os.system,os.popen,os.exec*,os.spawn*,asyncio.create_subprocess_*}", "process"),
]

APIS = (*_WEB, *_COMMANDS, *_TASKS, *_EFFECTS)
