"""The map of a small application, written out by hand: a client, an API, a worker and a store."""

from msgspec.structs import replace

from cartographer.records.entities import Entity, Field, Relation
from cartographer.records.map import (
    Area,
    CoreFile,
    DataPath,
    Dependency,
    EntryPoint,
    Excerpt,
    Handler,
    HttpRoute,
    IndexedSymbol,
    Listing,
    Place,
    Step,
    SymbolLink,
)
from cartographer.records.operations import Guide, Need, Service, ServiceCall, Setting
from tests.rendering.samples import EMPTY, TIDES

CART, VIEWS, STORE, TASKS = "web/cart.ts", "api/views.py", "api/store.py", "api/tasks.py"
_ORDER = "POST /orders/{shop}"

_FILES = (
    Listing(VIEWS, "handlers", 90, "The routes.", uses=(1,)),
    Listing(STORE, "storage", 60),
    Listing(CART, "cart", 30),
    Listing(TASKS, "handlers", 20),
)
_QUEUED, _REQUESTED = SymbolLink(6, "queue", "receipts"), SymbolLink(0, "http", _ORDER)
_SYMBOLS = (
    IndexedSymbol(0, "place_order", "function", 10, 40, "Take an order.", (3,), (_QUEUED,)),
    IndexedSymbol(0, "list_orders", "function", 50, 60, uses=(4,)),
    IndexedSymbol(1, "Store", "class", 5, 60),
    IndexedSymbol(1, "Store.save", "method", 12, 20, writes=(0,), settings=(0,)),
    IndexedSymbol(1, "Store.find", "method", 22, 30, reads=(0, 1)),
    IndexedSymbol(2, "checkout", "function", 3, 9, links=(_REQUESTED,)),
    IndexedSymbol(3, "send_receipt", "function", 4, 9, uses=(4,)),
)
_ROUTES = (
    HttpRoute("GET", "/orders/{shop}", VIEWS, "list_orders", 50),
    HttpRoute("POST", "/orders/{shop}", VIEWS, "place_order", 10),
    *(HttpRoute("GET", f"/reports/r{n}", VIEWS, "list_orders", 50) for n in range(18)),
)
_OWN_CODE = (
    Excerpt(VIEWS, 10, "python", "def place_order(\n    shop,", 29),
    Excerpt(VIEWS, 30, "python", "    store.save(order)\n    notify(", 9),
)
_PATH = DataPath(
    "Place an order",
    (
        Step(CART, "checkout", 3, None),
        Step(
            VIEWS,
            "place_order",
            10,
            Place(CART, 5),
            0,
            excerpt=Excerpt(CART, 5, "typescript", "await post(`/orders/${shop}`);"),
            via="http",
            label=_ORDER,
            code=_OWN_CODE,
        ),
        Step(STORE, "Store.save", 12, Place(VIEWS, 30), 1, "receiver"),
        Step(TASKS, "send_receipt", 4, Place(VIEWS, 31), 1, via="queue", label="receipts"),
    ),
)

SHOP = replace(
    EMPTY,
    project=replace(TIDES.project, name="shop", description="Sells things.", files=4, packages=()),
    entrypoints=(
        EntryPoint(
            VIEWS,
            "<module>",
            1,
            "application",
            "It serves the routes.",
            handlers=tuple(Handler(r.path, r.file, r.symbol, r.line) for r in _ROUTES),
            handler_count=len(_ROUTES),
        ),
    ),
    core_files=tuple(
        CoreFile(file, ("Every run passes through it.",) * 4)
        for file in (*(f"api/part{n}.py" for n in range(7)), VIEWS, STORE)
    ),
    paths=(_PATH,),
    other_paths=(DataPath("List the orders", (Step(VIEWS, "list_orders", 50, None),)),),
    first_changes=TIDES.first_changes,
    areas=(
        Area("cart", "", 0, (), 1, 30),
        Area("handlers", "", 0, (), 2, 110, (Dependency("storage", 1),)),
        Area("storage", "", 1, (), 1, 60),
    ),
    files=_FILES,
    symbols=_SYMBOLS,
    routes=_ROUTES,
    commands=(Handler("shop export", VIEWS, "list_orders", 50),),
    jobs=(Handler("receipts", TASKS, "send_receipt", 4),),
    entities=(
        Entity(
            "Order",
            "shop_orders",
            STORE,
            70,
            (Field("total", "Decimal"), Field("buyer_id", "int")),
            (Relation("buyer", "Customer"),),
        ),
        Entity("Customer", "", STORE, 80, (Field("email"),), (Relation("orders", "Order", True),)),
    ),
    services=(
        Service(
            "storefront", "web", ("api",), "client", calls=(ServiceCall("api", "http", CART, 5),)
        ),
        Service(
            "api",
            "api",
            ("mailer",),
            calls=(ServiceCall("mailer", "queue", VIEWS, 31),),
            needs=("postgres",),
        ),
        Service("mailer", "api", (), "worker", needs=("smtp",)),
    ),
    needs=(
        Need("postgres", False, "compose.yml", 3, "PostgreSQL", settings=("DATABASE_URL",)),
        Need("smtp", True, TASKS, 1, "SMTP"),
    ),
    configuration=(
        Setting("DATABASE_URL", None, True, STORE, 13),
        Setting("PAGE_SIZE", "20", False, VIEWS, 4, "Orders on a page."),
    ),
    guides=(Guide("contributing", "CONTRIBUTING.md"),),
)
