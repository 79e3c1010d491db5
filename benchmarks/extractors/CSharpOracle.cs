// Facts for a C# project, from Roslyn's semantic model. Arguments: ROOT FILES.json
//
// Overloads are separate definitions. A property with a body is one function; lambdas are none.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var files = JsonSerializer.Deserialize<string[]>(File.ReadAllText(args[1]));
var trees = files.Select(f => CSharpSyntaxTree.ParseText(File.ReadAllText(Path.Combine(args[0], f)), path: f)).ToList();
var runtime = Directory.GetFiles(Path.GetDirectoryName(typeof(object).Assembly.Location), "*.dll");
var compilation = CSharpCompilation.Create("project", trees, runtime.Select(f => MetadataReference.CreateFromFile(f)),
    new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));
var models = trees.Select(tree => compilation.GetSemanticModel(tree)).ToList();

var ids = new Dictionary<ISymbol, int>(SymbolEqualityComparer.Default);
var callers = new Dictionary<SyntaxNode, int>();
// The project's members that a call of a base's or an interface's member may run.
var implementers = new Dictionary<ISymbol, HashSet<int>>(SymbolEqualityComparer.Default);
List<object> defs = [], sites = [], edges = [], constructors = [], mentions = [];

models.ForEach(Define);
foreach (var type in ids.Keys.OfType<INamedTypeSymbol>()) Relate(type);
models.ForEach(Walk);

var errors = compilation.GetDiagnostics().Count(each => each.Severity == DiagnosticSeverity.Error);
var version = typeof(Compilation).Assembly.GetName().Version.ToString(2);
var overrides = implementers.Where(pair => ids.ContainsKey(pair.Key))
    .SelectMany(pair => pair.Value.Select(id => new[] { id, ids[pair.Key] }));
Console.WriteLine(JsonSerializer.Serialize(new
{
    method = $"Roslyn {version} semantic model, without third-party assemblies ({errors} errors)",
    files, defs, sites, edges, constructors, overrides, mentions,
}));

static int LineOf(SyntaxTree tree, int position) => tree.GetText().Lines.IndexOf(position) + 1;

static ISymbol Declaration(ISymbol symbol) => ((symbol as IMethodSymbol)?.ReducedFrom ?? symbol).OriginalDefinition;

static bool IsConstructor(ISymbol symbol) => symbol is IMethodSymbol { MethodKind: MethodKind.Constructor };

static string NameOf(ISymbol symbol) => IsConstructor(symbol) ? symbol.ContainingType.Name : symbol.Name.Split('.')[^1];

static SyntaxToken? NameToken(SyntaxNode node) => node switch
{
    TypeDeclarationSyntax type => type.Identifier,
    MethodDeclarationSyntax method => method.Identifier,
    ConstructorDeclarationSyntax constructor => constructor.Identifier,
    LocalFunctionStatementSyntax local => local.Identifier,
    PropertyDeclarationSyntax property when property.DescendantNodes().Any(n => n is BlockSyntax or ArrowExpressionClauseSyntax) => property.Identifier,
    _ => null,
};

void Define(SemanticModel model)
{
    var tree = model.SyntaxTree;
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        if (NameToken(node) is not { } name || model.GetDeclaredSymbol(node) is not { } symbol) continue;
        ids.TryAdd(symbol, defs.Count); // A partial class is defined once for each part.
        if (symbol is not INamedTypeSymbol) callers[node] = defs.Count;
        if (IsConstructor(symbol)) constructors.Add(new[] { ids[symbol.ContainingType], defs.Count });
        defs.Add(new
        {
            file = tree.FilePath, name = name.ValueText, kind = symbol is INamedTypeSymbol ? "class" : "function",
            start = LineOf(tree, node.SpanStart), line = LineOf(tree, name.SpanStart), end = LineOf(tree, node.Span.End),
        });
    }
}

static ISymbol Overridden(ISymbol member) =>
    (ISymbol)(member as IMethodSymbol)?.OverriddenMethod ?? (member as IPropertySymbol)?.OverriddenProperty;

void Implements(ISymbol member, ISymbol declared)
{
    if (member == null || !ids.TryGetValue(Declaration(member), out var id)) return;
    implementers.TryAdd(Declaration(declared), []);
    implementers[Declaration(declared)].Add(id);
}

void Relate(INamedTypeSymbol type)
{
    foreach (var member in type.GetMembers())
        for (var above = Overridden(member); above != null; above = Overridden(above)) Implements(member, above);
    foreach (var declared in type.AllInterfaces.SelectMany(each => each.GetMembers()))
    {
        var implementation = type.FindImplementationForInterfaceMember(declared);
        Implements(implementation, declared);
        foreach (var member in type.GetMembers(declared.Name))
            for (var above = Overridden(member); above != null; above = Overridden(above))
                if (SymbolEqualityComparer.Default.Equals(above, implementation)) Implements(member, declared);
    }
}

void Walk(SemanticModel model)
{
    foreach (var node in model.SyntaxTree.GetRoot().DescendantNodes())
    {
        if (CallerOf(node) is not { } caller) continue;
        var target = node is InvocationExpressionSyntax or BaseObjectCreationExpressionSyntax or ConstructorInitializerSyntax or SimpleNameSyntax
            ? model.GetSymbolInfo(node).Symbol : null;
        switch (node)
        {
            case InvocationExpressionSyntax call:
                var receiver = (call.Expression as MemberAccessExpressionSyntax)?.Expression;
                var written = call.Expression.DescendantNodesAndSelf(n => n is not GenericNameSyntax).OfType<SimpleNameSyntax>().LastOrDefault();
                Site(caller, node, written?.Identifier.ValueText ?? "", target, "named", NeedOf(model, call, target), receiver is not BaseExpressionSyntax);
                break;
            case BaseObjectCreationExpressionSyntax creation:
                Site(caller, node, model.GetTypeInfo(creation).Type?.Name ?? "", target, "named", "constructor", false);
                break;
            case ConstructorInitializerSyntax:
                Site(caller, node, "", target, "unnamed", "constructor", false);
                break;
            case SimpleNameSyntax name when target is IPropertySymbol:
                Site(caller, node, name.Identifier.ValueText, target, "implicit", "property", true);
                break;
            case SimpleNameSyntax name:
                mentions.Add(new object[] { caller, name.Identifier.ValueText });
                break;
        }
    }
    // The compiler has no verdict on the branches of an `#if` that it left out.
    foreach (var skipped in model.SyntaxTree.GetRoot().DescendantTrivia().Where(t => t.IsKind(SyntaxKind.DisabledTextTrivia)))
        if (CallerOf(skipped.Token.Parent) is { } caller)
            foreach (Match word in Regex.Matches(skipped.ToString(), @"\w+"))
                Site(caller, skipped.Token.Parent, word.Value, null, "", "", false);
}

int? CallerOf(SyntaxNode node) => node.AncestorsAndSelf().FirstOrDefault(callers.ContainsKey) is { } around ? callers[around] : null;

static string NeedOf(SemanticModel model, InvocationExpressionSyntax call, ISymbol target)
{
    var receiver = (call.Expression as MemberAccessExpressionSyntax)?.Expression;
    if (call.Expression is not SimpleNameSyntax && receiver is not (ThisExpressionSyntax or BaseExpressionSyntax))
        return receiver != null && model.GetSymbolInfo(receiver).Symbol is ITypeSymbol ? "qualified" : "receiver";
    if (target is { IsStatic: true }) return "name";
    var owner = model.GetEnclosingSymbol(call.SpanStart)?.ContainingType;
    return SymbolEqualityComparer.Default.Equals(owner, target?.ContainingType) ? "self" : "inherited";
}

void Site(int caller, SyntaxNode at, string written, ISymbol target, string tag, string need, bool mayDispatch)
{
    var isDelegate = target is IMethodSymbol { MethodKind: MethodKind.DelegateInvoke };
    var declared = target == null || isDelegate ? null : Declaration(target);
    var found = new SortedSet<int>();
    if (declared != null && ids.TryGetValue(declared, out var callee))
    {
        found.Add(callee);
        if (!declared.IsAbstract) edges.Add(new object[] { caller, callee, tag, need });
    }
    if (declared != null && mayDispatch) found.UnionWith(implementers.GetValueOrDefault(declared, []));
    sites.Add(new
    {
        caller, line = LineOf(at.SyntaxTree, at.SpanStart), name = declared == null ? written : NameOf(declared),
        status = declared != null ? "resolved" : isDelegate ? "variable" : "unknown", @virtual = false, @static = found,
    });
}
