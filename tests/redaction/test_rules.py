import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cartographer.redaction import Redactor, redact
from cartographer.redaction.shapes import shapes

# Each @@ stands for the secret.
QUOTED = r"""
API_KEY = "@@"
smtp.login("ann@example.invalid", "@@")
HTTPBasicAuth(user(), "@@")
request.SetBasicAuth("ann", "@@")
new NetworkCredential("ann", "@@")
DriverManager.getConnection("jdbc:h2:a,b", "root", "@@");
new PDO($dsn, 'root', '@@');
jwt.sign({ id, name }, "@@")
hmac.new(b"@@", message)
strcmp(password, "@@")
sql.Open("mysql", "root:@@@tcp(db.invalid)/shop")
jdbc:oracle:thin:ann/@@@db.invalid
CREATE USER ann IDENTIFIED BY '@@'
mysql -uroot -p@@ shop
docker login -u ann -p @@
sshpass -p @@ ssh host
const PASSWORD: &str = r#"@@"#;
{"name": "DB_PASSWORD", "value": "@@"}
password = '@@'
self.db_password = b"@@"
def connect(token, password="@@"):
def connect(password: str = "@@", port=1):
def connect(password:str="@@"):
secret: Final[str] = "@@"
secret: dict[str, str] = "@@"
connect(token="@@")
{"password": "@@", "user": "ann"}
config["SECRET_KEY"] = "@@"
os.getenv("DB_PASSWORD", "@@")
os.environ.get("API_TOKEN", default="@@")
password = os.environ.get("DB", "@@")
value = os.getenv("PASSWORD") or "@@"
password = SecretStr("@@")
password = Field(default="@@")
SECRET_KEY_FALLBACKS = ["old", "@@"]
if password == "@@":
if "@@" == password:
if ('@@' !== request.body.password) {
if ("@@" == form["password"]) {
if ('@@' === $this->secret) {
"@@".equals(password)
"@@".equalsIgnoreCase(user.getPassword())
Objects.equals("@@", password)
strcmp("@@", password)
password = %q(@@)
password = %q(a (b) c] @@)
password = %(@@)
API_TOKEN = %Q{@@}
secret: %q|a @@|,
password = ENV["DB"] || %q[@@]
set_password %q<@@>
auth=("ann", "@@")
const apiKey: string = `@@`;
const value = process.env.API_SECRET || "@@";
password := "@@"
var password string = "@@"
const PASSWORD: &'static str = "@@";
let secret = String::from("@@");
private static final String CLIENT_SECRET = "@@";
source.setPassword("@@");
public string Password { get; set; } = "@@";
char password[] = "@@";
#define WIFI_PASSWORD "@@"
:password => '@@'
define('DB_PASSWORD', '@@');
<add key="password" value="@@"/>
<password>@@</password>
"{\"password\": \"@@\"}"
password = "@@
MAIL_PASSWORD=@@
export PGPASSWORD=@@
  password: @@
  - DB_PASS=@@
password = @@
spring.datasource.password=@@
${DB_PASSWORD:-@@}
mysql --password @@ shop
mysql --password=@@ shop
Log in with password: @@
postgres://app:@@@db.invalid/shop
redis://:@@@cache.invalid
"Server=db;Password=@@;Port=1"
https://api.invalid/v1?api_key=@@&page=2
Authorization: Bearer @@
{"Authorization": "token @@"}
curl -u ann:@@ https://api.invalid
user, password = "root", "@@"
connect("db.invalid", "ann", "@@", "shop")
parser.add_argument("--password", type=str, default="@@")
env::var("DB").unwrap_or("@@")
geheimnis = '@@'
x = "@@"
# connect("ann", "@@")
""".strip().split("\n")
SPREAD = [
    'password = """\n@@\n"""',
    'SECRET_KEY = (\n    "start"\n    "@@"\n)',
    'String password =\n    "@@";',
    'password = ENV["DB"] || <<~END\n  @@\nEND',
    "set_password(<<~END)\n  @@\nEND",
    "login(secret: <<-'END'.strip)\n  @@\n  END",
    "password = %q(\n  @@\n)",
    "password: |\n  @@\nuser: ann",
    "-----BEGIN RSA PRIVATE KEY-----\n@@\n-----END RSA PRIVATE KEY-----",
    "-----BEGIN PRIVATE KEY-----\n@@",
]
ORDINARY = """
token = lexer.next()
key = "name"
if token == "endblock":
if "endblock" == token:
if "admin" == user and password:
"name".equals(key)
    password = %(password)s
    token = count %(size)
TOKEN_ADD = "add"
def login(user: str, password: str, token: Token | None = None):
    password: SecretStr
    connect(password=password, token=self.token)
    password = config["database"]["password"]
    password = os.environ.get("DB_PASSWORD")
    password = getpass("Password: ")
    password = ""
    secret = value
    if not password: return None
    fields = ["password", "email"]
password_field = "id_password"
sorted(rows, key=lambda row: row["size"])
password: The password to log in with.
:param token: the token to parse
password: ${DB_PASSWORD}
author = "Ann Lee"
token = stream.expect("bracket")
apps.get_model("auth", "Permission")
raise Error("invalid token: %r" % (bits[0], "end"))
max_tokens = 4096
src/auth/password.py:12  It checks them.
status = "pending"
{"remove_password": "/api/documents/remove_password/"}
headers = {"Content-Type": "application/json", "frobnication": "utf-8"}
import { Panel } from "lucide-react"
fetch("/api/v1/oauth2cb/{id}", "https://example.invalid/a1b2c3d", "logo2x.png")
format("%Y-%m-%dT%H:%M:%S", "yyyyMMddHHmmss", "#ff00aa", "1024x768", "\u00a0\u00a0")
digest("sha256", "toBase64String", "OCR_PDF2IMG_TIMEOUT_SECONDS")
say("Bitte das Zertifikat erneuern")
x2Offset = vec3fNorm(y2Offset)  # Uses UTF-8 and IPv6.
url = f"postgres://{user}:{password}@{host}"
http://localhost:8000/users/@ann
ssh://git@example.invalid/shop.git
class AbstractSingletonProxyFactoryBean2Test:
from django.contrib.auth.password_validation import validate_password
src/main/java/org/example/Base64Utf8Decoder
""".strip().split("\n")


@pytest.mark.parametrize("secret", ["hunter2", "swordfish", "FAKE-0000x-n0treal"])
@pytest.mark.parametrize("form", QUOTED + SPREAD)
def test_a_secret_is_hidden(form, secret):
    text = form.replace("@@", secret, 1)
    assert secret not in redact(text)
    assert redact(text).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "token",
    [
        "AKIA" + "A1B2" * 4,
        "ghp_" + "a1" * 18,
        "sk-" + "proj-A1" * 5,
        "xoxb-" + "1234-" * 4,
        "eyJ" + "abcdefgh." * 2 + "abcd",
        "0123456789abcdef" * 2,
        "q8Zr2LmX0vB7nK4tYw9PsD3fHj6GcA1e",
    ],
)
def test_a_token_is_hidden_under_any_name(token):
    assert redact(f'send("{token}")') == 'send("[redacted]")'


@pytest.mark.parametrize("line", [*ORDINARY, 'def tag(parser, token):\n    """Parses."""'])
def test_ordinary_code_stays_readable(line):
    assert redact(line) == line


@pytest.mark.parametrize("code", ['token == "hunter2"', '"hunter2" == token'])
def test_a_compared_token_is_hidden_unless_it_may_be_a_keyword(code):
    assert redact(code) == code.replace("hunter2", "[redacted]")


@pytest.mark.parametrize(
    "secret",
    [
        "Summer2024",
        "P@ssw0rd!",
        "Winter!2024",
        "admin123",
        "123456",
        "changeme",
        "Xk2$9dJ!q7",
        "super-secret-key",
        "パスワード123",
        "550e8400-e29b-41d4-a716-446655440000",
        "${DB:-Fake4zh9}",
    ],
)
def test_an_ordinary_password_is_hidden_under_any_name(secret):
    assert redact(f'pair = ("ann", "{secret}")') == 'pair = ("ann", "[redacted]")'


@pytest.mark.parametrize(
    "form",
    [
        "run()  # Try @@.",
        "run();//@@",
        "#try @@",
        "/* Try\n@@ */",
        '"""先试@@"""',
        'f("try @@ now")',
    ],
)
def test_a_password_is_hidden_among_words(form):
    assert redact(form.replace("@@", "Fake4zh9")) == form.replace("@@", "[redacted]")


def test_a_name_that_the_repository_uses_is_shown():
    code = 'open("frobnicator", "pdf2frob")'
    assert redact(code) == 'open("[redacted]", "[redacted]")'
    assert Redactor(lambda: ["src/pdf2frob.py", "makeFrobnicator"]).code(code) == code


@pytest.mark.parametrize("example", [each for shape in shapes() for each in shape.examples])
def test_each_shape_hides_what_its_examples_mark(example):
    text = re.sub("[«»·]", "", example)
    assert Redactor().record({"name": text}) == {
        "name": re.sub("«.*»", "[redacted]", example.replace("·", ""))
    }


def test_only_the_value_is_hidden():
    assert redact('f(password="x", user="ann")') == 'f(password="[redacted]", user="ann")'


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from([*"\n\"'\\=:( |a1", "password", '"""', "://", "@"])).map("".join))
def test_every_line_stays_where_it_was(text):
    assert redact(text).count("\n") == text.count("\n")


@pytest.mark.parametrize("opening", ["PASSWORD = <<~END", "$password = <<<'END'"])
def test_a_here_document_is_hidden_up_to_its_end(opening):
    assert redact(f"{opening}\n  hunter2\nEND\nrun()") == f"{opening}\n  [redacted]\nEND\nrun()"


@pytest.mark.parametrize("docstring", ["Ask for the password:", 'Set secret = "hunter2" '])
def test_the_code_after_a_docstring_stays(docstring):
    assert redact(f'"""{docstring}"""\nrun()\n').endswith('"""\nrun()\n')


@pytest.mark.parametrize("code", ["login(user, password)", "mysql -u ann -p shop", "login('/a')"])
def test_a_call_without_a_literal_secret_stays(code):
    assert redact(code) == code
