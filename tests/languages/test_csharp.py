"""C#: namespaces, members, entry points and project files."""

import cartographer
from cartographer.languages import load
from cartographer.sources import open_tree

SHOP = """
--- Order.cs
namespace Shop.Sales;
/// <summary>
/// What a <see cref="Customer"/> buys.
/// </summary>
public class Order {
    public void Ship() {}
    public int Total => 1;
}
"""


def test_outer_namespaces_aliases_and_global_usings(linked):
    graph = linked(
        SHOP
        + """
--- GlobalUsings.cs
global using Shop.Sales;
--- Use.cs
using Sale = Shop.Sales.Order;
namespace Shop.Web { class Relative { void Run(Sales.Order order) => order.Ship(); } }
class Aliased { void Run(Sale sale) => sale.Ship(); }
class Global { void Run(Order order) => order.Ship(); }
"""
    )
    for name in ("Relative", "Aliased", "Global"):
        assert graph.called(f"{name}.Run") == {"Order.Ship"}, name
    assert {each.name: each.doc for each in graph.index.symbols}["Order"] == "What a Customer buys."


def test_types_flow_through_properties_tasks_and_queries(linked):
    graph = linked(
        SHOP
        + """
--- Use.cs
namespace Shop.Sales;
class Use(Order first) {
    Order Order { get; set; }
    Dictionary<int, List<Order>> byYear = new();
    Task<Order> pending;
    void Namesake(Order other) => other?.Ship();
    void Property() => Order.Ship();
    void Primary() => first.Ship();
    void Indexed() => byYear[1][0].Ship();
    void Loop() { foreach (var pair in byYear) pair.Value.ForEach(each => each.Ship()); }
    async Task Awaited() => (await pending.ConfigureAwait(false)).Ship();
    void Pattern(object any) { if (any is Order order) order.Ship(); }
    int Query() => byYear[1].Where(each => true).Sum(each => each.Total);
    Order Implied() => new();
}
"""
    )
    for name in ("Namesake", "Property", "Primary", "Indexed", "Loop", "Awaited", "Pattern"):
        assert graph.called(f"Use.{name}") == {"Order.Ship"}, name
    assert graph.called("Use.Query") == {"Order.Total"}
    assert graph.called("Use.Implied") == {"Order"}


def test_a_generic_class_is_not_its_plain_namesake(linked):
    graph = linked("""
--- Plain.cs
class Result { public void Check() {} }
--- Generic.cs
class Result<T> { public void Check() {} }
--- Use.cs
class Use {
    void Plain(Result result) => result.Check();
    void Generic(Result<int> result) => result.Check();
}
""")
    assert graph.callees("Use.Plain") == {"Plain.cs::Result.Check"}
    assert graph.callees("Use.Generic") == {"Generic.cs::Result.Check"}


def test_extension_methods_and_events(linked):
    graph = linked("""
--- Setup.cs
namespace Wiring;
static class Setup { public static void AddShop(this IServiceCollection services) {} }
--- Bell.cs
class Bell {
    public event Action Rung;
    void Ring() => Rung?.Invoke();
    void Listen() { Rung += Answer; }
    void Answer() {}
}
--- Program.cs
using Wiring;
WebApplication.CreateBuilder(args).Services.AddShop();
""")
    assert graph.called("Program.cs::<module>") == {"Setup.AddShop"}
    assert graph.called("Bell.Ring") == {"Bell.Answer"}


def test_conditional_compilation(linked):
    graph = linked("""
--- A.cs
class A {
#if NEW
    void Run(int count) {
#else
    void Run() {
#endif
        Step();
    }
    void Step() {}
}
""")
    assert graph.called("A.Run") == {"A.Step"}


def test_controllers_and_minimal_apis(linked):
    graph = linked("""
--- Program.cs
var app = WebApplication.CreateBuilder(args).Build();
var admin = app.MapGroup("/admin");
admin.MapPost("/reset", Admin.Reset);
app.Run();
static class Admin { public static void Reset() {} }
--- Controllers.cs
[ApiController, Route("api/[controller]")]
public class OrdersController : ControllerBase {
    [HttpGet("{id}")] public void One(int id) {}
    [HttpPost] [Route("[action]")] public void SubmitAsync() {}
    [HttpDelete("/purge", Name = "purge")] public void Purge() {}
    [NonAction] public void Helper() {}
}
public class HomeController : Controller {
    public void Index() {}
    private void Hidden() {}
}
""")
    assert graph.handlers == {
        "POST /admin/reset": "Admin.Reset",
        "GET /api/Orders/{id}": "OrdersController.One",
        "POST /api/Orders/Submit": "OrdersController.SubmitAsync",
        "DELETE /purge": "OrdersController.Purge",
        "/Home/Index": "HomeController.Index",
    }


def test_a_controller_belongs_to_its_own_projects_application(linked):
    program = "WebApplication.CreateBuilder(args).Build().Run();"
    graph = linked(f"""
--- Api/Program.cs
{program}
--- Web/Program.cs
{program}
--- Web/Home.cs
public class HomeController : Controller {{ public void Index() {{}} }}
""")
    assert [entry.file for entry in graph.index.map().entrypoints if entry.handlers] == [
        "Web/Program.cs"
    ]


def test_commands_come_from_solutions_and_projects(repo):
    tree = open_tree(
        repo("""
--- My Shop.sln
--- Web/Web.csproj
\ufeff<?xml version="1.0" encoding="utf-8"?>
<Project Sdk="Microsoft.NET.Sdk.Web">
  <PropertyGroup><Description>The shop.</Description></PropertyGroup>
</Project>
""")
    )
    solution, web = load("csharp").survey(tree, []).packages
    assert solution.commands[1].command == "dotnet test 'My Shop.sln'"
    assert (web.description, web.commands[-1].command) == (
        "The shop.",
        "dotnet run --project Web.csproj",
    )


def test_only_virtual_methods_are_overridden(linked):
    graph = linked("""
--- A.cs
class A { public void Hide() {} public virtual void Draw() {} void Run() { Hide(); Draw(); } }
class B : A { public new void Hide() {} public override void Draw() {} }
""")
    assert graph.called("A.Run") == {"A.Hide", "A.Draw", "B.Draw"}


def test_a_librarys_repository_gives_back_its_type_argument(linked):
    graph = linked("""
--- Shop.cs
class Item { public void Rename() {} public void Restock() {} public void Sell() {} }
class Cart { public void Rename() {} }
interface IRepository<T> : IRepositoryBase<T> {}
class Records : DbContext { public DbSet<Item> Items { get; set; } }
class Shop(IRepository<Item> items, Records records) {
    async Task Edit() => (await items.GetByIdAsync(1)).Rename();
    async Task Fill() { foreach (var item in await items.ListAsync()) item.Restock(); }
    async Task Buy() => (await records.Items.Where(each => true).SingleAsync()).Sell();
}
""")
    assert graph.called("Shop.Edit") == {"Item.Rename"}
    assert graph.called("Shop.Fill") == {"Item.Restock"}
    assert graph.called("Shop.Buy") == {"Item.Sell"}


def test_an_explicit_implementation_is_reached_only_through_its_interface(linked):
    graph = linked("""
--- Bag.cs
interface ICounted { int Size(); }
class Bag : ICounted {
    public int Size() => 1;
    int ICounted.Size() => 2;
    void Direct() { var same = this; same.Size(); }
    void Indirect(ICounted counted) => counted.Size();
}
""")
    lines = {symbol.id: symbol.line for symbol in graph.index.symbols}
    reached = {(lines[call.caller], lines[call.callee]) for call in graph.index.calls}
    assert reached == {(5, 3), (6, 1), (6, 4)}


def test_only_virtual_properties_are_overridden(linked):
    graph = linked("""
--- A.cs
class A { public int Hide => 1; public virtual int Draw => 1; int Run() => Hide + Draw; }
class B : A { public new int Hide => 2; public override int Draw => 2; }
""")
    assert graph.called("A.Run") == {"A.Hide", "A.Draw", "B.Draw"}


def test_an_extension_runs_where_only_an_implementer_has_such_a_method(linked):
    graph = linked("""
--- Files.cs
interface IFiles { void List(string folder, bool deep); }
class Disk : IFiles { public void List(string folder, bool deep) {} public void List(string f) {} }
static class More { public static void List(this IFiles files, string folder) {} }
class User { void Run(IFiles files) => files.List("a"); }
""")
    assert graph.called("User.Run") == {"More.List"}


def test_the_copy_of_the_model_beside_a_migration_adds_no_calls_to_the_map(repo):
    root = repo("""
--- Program.cs
class Program { static void Main() => Run(); static void Run() {} }
--- Migrations/20240102030405_AddCarts.Designer.cs
partial class AddCarts { void BuildTargetModel(ModelBuilder model) => model.Entity("Cart"); }
""")
    calls = cartographer.map_repo(root).coverage.calls
    assert (calls.inside, calls.outside, calls.unknown) == (1, 0, 0)
