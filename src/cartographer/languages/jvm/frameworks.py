"""What the calls and annotations of well-known libraries mean."""

from cartographer.languages.verbs import TITLE_VERBS, UPPER_VERBS
from cartographer.records.layout import Api

_SPRING = "org.springframework"
_WEB = f"{_SPRING}.web.bind.annotation"
_JAX_RS = "{javax,jakarta}.ws.rs"
_PATH = "0|value|path"

APIS = (
    Api(f"{_SPRING}.boot.{{SpringApplication.run,runApplication}}", "application", "Spring"),
    Api(f"{_WEB}.RequestMapping.prefix", "router", "Spring", _PATH),
    Api(f"{_WEB}.RequestMapping", "route", "Spring", _PATH, method="method"),
    *[
        Api(f"{_WEB}.{verb}Mapping", "route", "Spring", _PATH, method=verb.upper())
        for verb in TITLE_VERBS
    ],
    Api(f"{_SPRING}.scheduling.annotation.Scheduled", "task", "Spring"),
    Api(f"{_SPRING}.kafka.annotation.KafkaListener", "task", "Spring", "topics"),
    Api(f"{_SPRING}.amqp.rabbit.annotation.RabbitListener", "task", "Spring", "queues"),
    Api(f"{_SPRING}.jms.annotation.JmsListener", "task", "Spring", "destination"),
    Api(f"{_JAX_RS}.Path.prefix", "router", "JAX-RS", _PATH),
    *[Api(f"{_JAX_RS}.{verb}", "route", "JAX-RS", _PATH, method=verb) for verb in UPPER_VERBS],
    Api(f"{_SPRING}.data.*{{Repository,JpaSpecificationExecutor}}().*", "database"),
    Api("io.micronaut.data.*Repository().*", "database"),
    Api("io.quarkus.*.panache.*PanacheRepository{,Base}().*", "database"),
    Api("org.hibernate.Session().{get,find,save,persist,merge,remove,createQuery}", "database"),
    Api(f"{_SPRING}.jdbc.core.{{,namedparam.NamedParameter}}JdbcTemplate().*", "database"),
    Api("{javax,jakarta}.persistence.EntityManager().*", "database"),
    Api("java.sql.{Statement,PreparedStatement}().execute*", "database"),
    Api(f"{_SPRING}.web.client.{{RestTemplate,RestClient}}().*", "network"),
    Api(f"{_SPRING}.web.reactive.function.client.WebClient().*", "network"),
    Api("java.net.http.HttpClient().{send,sendAsync}", "network"),
    Api("java.net.URL().{openConnection,openStream}", "network"),
    Api("java.net.{HttpURLConnection,URLConnection}().{connect,getInputStream}", "network"),
    Api("java.net.{Socket,ServerSocket}", "network"),
    Api("okhttp3.OkHttpClient().newCall", "network"),
    Api("java.nio.file.Files.{read,write,new,lines,copy,move,delete}*", "files"),
    Api("java.io.{FileInputStream,FileOutputStream,FileReader,FileWriter}", "files"),
    Api("java.io.File().{readText,readLines,readBytes,writeText,writeBytes}", "files"),
    Api("{,java.lang.}ProcessBuilder", "process"),
)
