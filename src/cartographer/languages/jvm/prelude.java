// The standard types through which values flow, with the members that Kotlin adds to them.
// Only what a lambda can implement is an interface: a class's type says all about its value.

interface Runnable { void run(); }
interface Callable<V> { V call(); }
interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T value); }
interface BiConsumer<T, U> { void accept(T first, U second); }
interface Predicate<T> { boolean test(T value); }
interface Function<T, R> { R apply(T value); }
interface BiFunction<T, U, R> { R apply(T first, U second); }
interface UnaryOperator<T> extends Function<T, T> {}
interface Comparator<T> { int compare(T first, T second); }

class CharSequence { char charAt(int index); int length(); String toString(); }
class Appendable {}
class String extends CharSequence {
    static String valueOf(Object value); static String format(String format, Object... values);
    static String join(String separator, Object... values);
    String substring(int start); String trim(); String strip(); String intern();
    String toLowerCase(); String toUpperCase(); String concat(String other);
    String replace(String old, String with); String replaceAll(String old, String with);
    String replaceFirst(String old, String with); String[] split(String pattern);
    char[] toCharArray(); byte[] getBytes(); int indexOf(String part); int lastIndexOf(String part);
    int codePointAt(int index); boolean isEmpty(); boolean equals(Object other);
    boolean contains(String part); boolean startsWith(String part); boolean endsWith(String part);
}
class StringBuilder extends CharSequence implements Appendable {
    StringBuilder append(Object value); String substring(int start);
}
class StringBuffer extends CharSequence implements Appendable { StringBuffer append(Object value); }
class Writer implements Appendable {}
class StringWriter extends Writer {}
class PrintWriter extends Writer {}
class Reader {}
class StringReader extends Reader {}
class BufferedReader extends Reader { String readLine(); }
class InputStreamReader extends Reader {}
class InputStream {}
class ByteArrayInputStream extends InputStream {}
class BufferedInputStream extends InputStream {}
class Throwable { String getMessage(); Throwable getCause(); }
class Exception extends Throwable {}
class RuntimeException extends Exception {}
class IOException extends Exception {}
class Class<T> { T cast(Object value); T newInstance(); String getName(); String getSimpleName(); }

class Iterator<T> { T iterated; T next(); }
class ListIterator<T> extends Iterator<T> { T previous(); }
class Iterable<T> {
    T iterated;
    Iterator<T> iterator(); void forEach(Consumer<T> action);
    void forEachIndexed(BiConsumer<Integer, T> action); List<T> onEach(Consumer<T> action);
    <R> List<R> map(Function<T, R> change); <R> List<R> mapNotNull(Function<T, R> change);
    <R> List<R> mapIndexed(BiFunction<Integer, T, R> change);
    <R> List<R> flatMap(Function<T, Iterable<R>> change); <R> List<R> filterIsInstance();
    List<T> filter(Predicate<T> test); List<T> filterNot(Predicate<T> test); List<T> filterNotNull();
    List<T> sortedBy(Predicate<T> key); List<T> sortedByDescending(Predicate<T> key);
    List<T> distinctBy(Predicate<T> key); List<T> distinct(); List<T> sorted(); List<T> reversed();
    List<T> take(int count); List<T> drop(int count); List<T> toList(); List<T> toMutableList();
    Set<T> toSet(); Sequence<T> asSequence();
    T first(Predicate<T> test); T firstOrNull(Predicate<T> test); T find(Predicate<T> test);
    T last(Predicate<T> test); T lastOrNull(Predicate<T> test); T single(Predicate<T> test);
    T singleOrNull(Predicate<T> test); T maxByOrNull(Predicate<T> key); T minByOrNull(Predicate<T> key);
    boolean any(Predicate<T> test); boolean all(Predicate<T> test); boolean none(Predicate<T> test);
    int count(Predicate<T> test); int sumOf(Predicate<T> key);
    <K> Map<K, T> associateBy(Function<T, K> key); <K> Map<K, List<T>> groupBy(Function<T, K> key);
}
class tuple<T> extends Iterable<T> { int length; T get(int index); T[] clone(); }
class Array<T> extends tuple<T> {}
class Sequence<T> extends Iterable<T> {}
class Collection<T> extends Iterable<T> {
    boolean add(T item); int size(); boolean isEmpty(); boolean contains(Object item);
    boolean removeIf(Predicate<T> test); Stream<T> stream(); Stream<T> parallelStream();
    <A> A[] toArray(A[] array);
}
class List<T> extends Collection<T> {
    static <E> List<E> of(E... items); static <E> List<E> copyOf(Collection<E> items);
    T get(int index); T set(int index, T item); T remove(int index); T getFirst(); T getLast();
    T getOrNull(int index); T removeAt(int index); int indexOf(Object item);
    List<T> subList(int start, int end); ListIterator<T> listIterator(); void sort(Comparator<T> order);
}
class MutableList<T> extends List<T> {}
class AbstractList<T> extends List<T> {}
class ArrayList<T> extends MutableList<T> {}
class CopyOnWriteArrayList<T> extends List<T> {}
class Stack<T> extends List<T> { T pop(); T peek(); }
class Set<T> extends Collection<T> { static <E> Set<E> of(E... items); }
class MutableSet<T> extends Set<T> {}
class AbstractSet<T> extends Set<T> {}
class HashSet<T> extends MutableSet<T> {}
class LinkedHashSet<T> extends HashSet<T> {}
class SortedSet<T> extends Set<T> {}
class TreeSet<T> extends SortedSet<T> {}
class EnumSet<T> extends Set<T> {}
class Queue<T> extends Collection<T> { T poll(); T peek(); T remove(); T element(); }
class BlockingQueue<T> extends Queue<T> { T take(); }
class PriorityQueue<T> extends Queue<T> {}
class Deque<T> extends Queue<T> {
    T pop(); T getFirst(); T getLast(); T peekFirst(); T peekLast();
    T pollFirst(); T pollLast(); T removeFirst(); T removeLast();
}
class ArrayDeque<T> extends Deque<T> {}
class LinkedList<T> extends List<T> implements Deque<T> {}

class Map<K, V> {
    static class Entry<K, V> { K key, component1; V value, component2; K getKey(); V getValue(); }
    Entry<K, V> iterated; Set<K> keys; Collection<V> values; Set<Entry<K, V>> entries;
    V get(Object key); V put(K key, V value); V remove(Object key); V getValue(K key);
    V getOrDefault(Object key, V fallback); V putIfAbsent(K key, V value);
    V computeIfAbsent(K key, Function<K, V> make); V getOrPut(K key, Supplier<V> make);
    Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
    int size(); boolean containsKey(Object key); void forEach(BiConsumer<K, V> action);
}
class MutableMap<K, V> extends Map<K, V> {}
class AbstractMap<K, V> extends Map<K, V> {}
class HashMap<K, V> extends MutableMap<K, V> {}
class LinkedHashMap<K, V> extends HashMap<K, V> {}
class IdentityHashMap<K, V> extends Map<K, V> {}
class SortedMap<K, V> extends Map<K, V> {}
class TreeMap<K, V> extends SortedMap<K, V> {}
class EnumMap<K, V> extends Map<K, V> {}
class ConcurrentMap<K, V> extends Map<K, V> {}
class ConcurrentHashMap<K, V> extends ConcurrentMap<K, V> {}
class Pair<A, B> { A first, component1; B second, component2; }

class Stream<T> {
    static <E> Stream<E> of(E... items);
    <R> Stream<R> map(Function<T, R> change); <R> Stream<R> flatMap(Function<T, Stream<R>> change);
    Stream<Integer> mapToInt(Predicate<T> change); Stream<T> filter(Predicate<T> test);
    Stream<T> peek(Consumer<T> action); Stream<T> sorted(Comparator<T> order); Stream<T> distinct();
    Stream<T> limit(long count); Stream<T> skip(long count); void forEach(Consumer<T> action);
    boolean anyMatch(Predicate<T> test); boolean allMatch(Predicate<T> test);
    boolean noneMatch(Predicate<T> test); Optional<T> findFirst(); Optional<T> findAny();
    Optional<T> min(Comparator<T> order); Optional<T> max(Comparator<T> order); List<T> toList();
}
class Optional<T> {
    static <E> Optional<E> of(E value); static <E> Optional<E> ofNullable(E value);
    T get(); T orElse(T other); T orElseGet(Supplier<T> other); T orElseThrow(Runnable failure);
    <R> Optional<R> map(Function<T, R> change); Optional<T> filter(Predicate<T> test);
    <R> Optional<R> flatMap(Function<T, Optional<R>> change); void ifPresent(Consumer<T> action);
    Stream<T> stream();
}
class Future<T> { T get(); }
class CompletableFuture<T> extends Future<T> {
    static <R> CompletableFuture<R> supplyAsync(Supplier<R> make); T join();
    <R> CompletableFuture<R> thenApply(Function<T, R> change); void thenAccept(Consumer<T> action);
    <R> CompletableFuture<R> thenCompose(Function<T, CompletableFuture<R>> change);
}
class Reference<T> { T get(); }
class WeakReference<T> extends Reference<T> {}
class SoftReference<T> extends Reference<T> {}
class AtomicReference<T> { T get(); T getAndSet(T value); }
class ThreadLocal<T> { T get(); }

class Objects { static <T> T requireNonNull(T value); }
class Arrays { static <T> List<T> asList(T... items); static <T> Stream<T> stream(T[] items); }
class Collections {
    static <T> List<T> singletonList(T item); static <T> List<T> emptyList();
    static <T> List<T> unmodifiableList(List<T> items); static <T> Set<T> unmodifiableSet(Set<T> items);
    static <T> void sort(List<T> items, Comparator<T> order);
}

<T> List<T> listOf(T... items);
<T> List<T> listOfNotNull(T... items);
<T> List<T> emptyList();
<T> MutableList<T> mutableListOf(T... items);
<T> ArrayList<T> arrayListOf(T... items);
<T> Set<T> setOf(T... items);
<T> MutableSet<T> mutableSetOf(T... items);
<T> Array<T> arrayOf(T... items);
<T> Sequence<T> sequenceOf(T... items);
<K, V> MutableMap<K, V> mutableMapOf();
<T> T lazy(Supplier<T> make);
<T> T requireNotNull(T value);
<T> T checkNotNull(T value);
