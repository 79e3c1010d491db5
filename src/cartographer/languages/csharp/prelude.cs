// The standard types through which values flow.

delegate void Action();
delegate void Action<T>(T value);
delegate void Action<T, U>(T first, U second);
delegate void Action<T, U, V>(T first, U second, V third);
delegate R Func<R>();
delegate R Func<T, R>(T value);
delegate R Func<T, U, R>(T first, U second);
delegate R Func<T, U, V, R>(T first, U second, V third);
delegate bool Predicate<T>(T value);
delegate int Comparison<T>(T first, T second);
delegate void EventHandler(object sender, object arguments);
delegate void EventHandler<T>(object sender, T arguments);

class String {
    int Length; char this[int index] { get; }
    static string Empty; static string Format(string format, params object[] values);
    static string Join(string separator, params object[] values);
    string Substring(int start); string Trim(); string Replace(string old, string other);
    string ToLower(); string ToUpper(); string ToLowerInvariant(); string ToUpperInvariant();
    string[] Split(char separator); int IndexOf(string part);
}
class Exception { string Message; Exception InnerException; }
class Task { static Task<T> FromResult<T>(T value); static Task<T> Run<T>(Func<T> work); }
class Task<T> : Task { T awaited; T Result; }
class ValueTask<T> { T awaited; T Result; }
class Lazy<T> { T Value; }
class IOptions<T> { T Value; }
class IServiceProvider { T GetService<T>(); T GetRequiredService<T>(); }

class IEnumerable<T> {
    T iterated;
    IEnumerable<R> Select<R>(Func<T, R> change);
    IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> change);
    IEnumerable<R> OfType<R>(); IEnumerable<R> Cast<R>(); IEnumerable<T> Where(Predicate<T> test);
    IEnumerable<T> OrderBy(Predicate<T> key); IEnumerable<T> OrderByDescending(Predicate<T> key);
    IEnumerable<T> ThenBy(Predicate<T> key); IEnumerable<T> Distinct(); IEnumerable<T> Reverse();
    IEnumerable<T> Skip(int count); IEnumerable<T> Take(int count);
    IEnumerable<T> Concat(IEnumerable<T> more); IEnumerable<T> AsEnumerable();
    IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> key);
    T First(Predicate<T> test = null); T FirstOrDefault(Predicate<T> test = null);
    T Last(Predicate<T> test = null); T LastOrDefault(Predicate<T> test = null);
    T Single(Predicate<T> test = null); T SingleOrDefault(Predicate<T> test = null);
    bool Any(Predicate<T> test = null); bool All(Predicate<T> test); int Sum(Predicate<T> key = null);
    List<T> ToList(); T[] ToArray(); HashSet<T> ToHashSet();
    Dictionary<K, T> ToDictionary<K>(Func<T, K> key);
    IEnumerable<T> Include(Predicate<T> path); IEnumerable<T> ThenInclude(object path);
    IEnumerable<T> AsNoTracking(); IEnumerable<T> AsSplitQuery();
    Task<T> FirstAsync(Predicate<T> test = null); Task<T> SingleAsync(Predicate<T> test = null);
    Task<T> SingleOrDefaultAsync(Predicate<T> test = null);
    Task<List<T>> ToListAsync(); Task<T> FirstOrDefaultAsync(Predicate<T> test = null);
}
class IAsyncEnumerable<T> { T iterated; }
class IQueryable<T> : IEnumerable<T> {}
class IGrouping<K, T> : IEnumerable<T> { K Key; }
class IReadOnlyCollection<T> : IEnumerable<T> {}
class ICollection<T> : IEnumerable<T> { void Add(T item); bool Remove(T item); bool Contains(T item); }
class IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int index] { get; } }
class IList<T> : ICollection<T>, IReadOnlyList<T> {}
class tuple<T> : IList<T> { int Length; }
class List<T> : IList<T> {
    void ForEach(Action<T> action); T Find(Predicate<T> test); void Sort(Comparison<T> order);
    int RemoveAll(Predicate<T> test); IReadOnlyList<T> AsReadOnly();
    void AddRange(IEnumerable<T> items);
}
class Collection<T> : IList<T> {}
class ObservableCollection<T> : IList<T> {}
class ImmutableArray<T> : IList<T> {}
class ISet<T> : ICollection<T> {}
class HashSet<T> : ISet<T> {}
class Queue<T> : IEnumerable<T> { T Dequeue(); T Peek(); }
class Stack<T> : IEnumerable<T> { T Pop(); T Peek(); }

class KeyValuePair<K, V> { K Key; V Value; }
class IReadOnlyDictionary<K, V> : IEnumerable<KeyValuePair<K, V>> {
    V this[K key] { get; }
    ICollection<K> Keys; ICollection<V> Values; V GetValueOrDefault(K key);
}
class IDictionary<K, V> : IReadOnlyDictionary<K, V> { void Add(K key, V value); }
class Dictionary<K, V> : IDictionary<K, V> {}
class SortedDictionary<K, V> : IDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V> { V GetOrAdd(K key, Func<K, V> make); }
