"""What calls to JavaScript's frameworks and libraries mean. The first match wins."""

from cartographer.languages.verbs import VERBS, any_of
from cartographer.records.layout import Api

_VERBS = any_of(*VERBS, "all")
# A module may be imported whole or by its default, and `require` counts as the latter.
_ANY = "{,.default}"

_EXPRESS = f"express{_ANY}{{,.Router,.Express,.Application,.IRouter}}()"
_FASTIFY = f"fastify{_ANY}{{,.fastify,.Fastify,.FastifyInstance}}()"
_KOA_ROUTER = f"{{@koa/router,koa-router}}{_ANY}"
_NEST = "@nestjs/common"

_WEB = [
    Api(f"express{_ANY}", "application", "Express"),
    Api(f"express{_ANY}.Router", "router", "Express"),
    Api(f"{_EXPRESS}.route", "router", "Express", "0"),
    Api(f"{_EXPRESS}.route()*.{_VERBS}", "route", "Express", method="*"),
    Api(f"{_EXPRESS}{{.,.*().}}use", "mount", "Express", "0"),
    Api(f"{_EXPRESS}{{.,.*().}}{_VERBS}", "route", "Express", "0", method="*"),
    Api(f"fastify{_ANY}{{,.fastify,.Fastify}}", "application", "Fastify"),
    Api(f"{_FASTIFY}*.register", "router", "Fastify", "1.prefix"),
    Api(f"{_FASTIFY}*.route", "route", "Fastify", "0.url|0.path", "0.handler", "0.method"),
    Api(f"{_FASTIFY}{{.,.*().}}{_VERBS}", "route", "Fastify", "0", "-1.handler|-1", "*"),
    Api(f"koa{_ANY}", "application", "Koa"),
    Api(_KOA_ROUTER, "router", "Koa", "0.prefix"),
    Api(f"{_KOA_ROUTER}(){{.,.*().}}{_VERBS}", "route", "Koa", "0", method="*"),
    Api("hono.Hono", "application", "Hono"),
    Api("hono.Hono()*.route", "mount", "Hono", "0"),
    Api(f"hono.Hono()*.{_VERBS}", "route", "Hono", "0", method="*"),
    Api("@nestjs/core.NestFactory.{create,createMicroservice}", "application", "Nest"),
    Api(f"{_NEST}.Controller", "router", "Nest", "0.path|0"),
    Api(
        f"{_NEST}.{{Get,Post,Put,Patch,Delete,Head,Options,All}}", "route", "Nest", "0", method="*"
    ),
    Api("@nestjs/schedule.{Cron,Interval}", "task", "Nest"),
    Api("@nestjs/microservices.{MessagePattern,EventPattern}", "task", "Nest", "0"),
]

# The entry point is the file that renders, not the component that it names, so there is no target.
_ROOT_RENDERS = [
    Api(
        f"react-dom{{,/client}}{_ANY}.{{createRoot,hydrateRoot,render,hydrate}}",
        "start",
        "React",
        target="",
    ),
    Api(f"react-native{_ANY}.AppRegistry.registerComponent", "start", "React Native", target=""),
    Api(f"vue{_ANY}{{.createApp,.createSSRApp,().$mount}}", "start", "Vue", target=""),
    Api("svelte.{mount,hydrate}", "start", "Svelte", target=""),
    Api("preact.{render,hydrate}", "start", "Preact", target=""),
    Api("solid-js/web.{render,hydrate}", "start", "Solid", target=""),
    Api("@angular/platform-browser*.bootstrap{Application,Module}", "start", "Angular", target=""),
]

_COMMANDER = f"commander{_ANY}{{,.program,.Command()}}"
_COMMANDS = [
    Api(f"{_COMMANDER}{{.,.*().}}command", "router", "Commander", "0"),
    Api(f"{_COMMANDER}{{.,.*().}}action", "command", "Commander"),
]

_FILES = f"{{fs,fs/promises,fs-extra,graceful-fs}}{_ANY}{{,.promises}}"
_FILE_VERBS = "{read,write,append,open,create,mkdir,rm,unlink,rename,copy,output,remove}"
_EFFECTS = [
    Api(f"{_FILES}.{_FILE_VERBS}*", "files"),
    Api(f"child_process{_ANY}.{{exec,spawn,fork}}*", "process"),
    Api(f"{{execa,cross-spawn}}{_ANY}{{,.execa,.execaSync,.sync}}", "process"),
    Api("{,window.,globalThis.}{fetch,WebSocket,EventSource,XMLHttpRequest().send}", "network"),
    Api(f"{{http,https,net,tls}}{_ANY}.{{request,get,connect,createConnection}}", "network"),
    Api(f"{{node-fetch,cross-fetch,undici}}{_ANY}{{,.fetch,.request}}", "network"),
    Api(f"{{axios,got,ky,superagent}}{_ANY}{{,.create(),.extend()}}.{_VERBS}", "network"),
    Api(f"{{axios,got,ky}}{_ANY}{{,.request,.create().request}}", "network"),
    Api("@angular/common/http.HttpClient().*", "network"),
    Api("@prisma/client.PrismaClient().*", "database"),
    Api("drizzle-orm*.drizzle().{select,insert,update,delete,execute,query.*.find*}", "database"),
    Api(f"{{pg,mysql,mysql2,mysql2/promise}}{_ANY}.*.{{query,execute}}", "database"),
    Api(f"{{better-sqlite3,sqlite3}}{_ANY}*().{{run,get,all,exec}}", "database"),
    Api(
        "{mongoose,mongodb,typeorm,sequelize}.*()."
        "{find,save,create,insert,update,delete,remove,count,aggregate,query}*",
        "database",
    ),
]

APIS = (*_WEB, *_ROOT_RENDERS, *_COMMANDS, *_EFFECTS)
