// The standard types through which values flow.

abstract class Iterable<E> {
  E nextItem, first, last, single, firstOrNull, lastOrNull;
  Iterable<E> reversed, nonNulls;
  Iterable<(int, E)> indexed;
  void forEach(void Function(E) action);
  Iterable<R> map<R>(R Function(E) convert);
  Iterable<R> expand<R>(Iterable<R> Function(E) convert);
  Iterable<E> where(bool Function(E) test);
  Iterable<R> whereType<R>();
  Iterable<R> cast<R>();
  E firstWhere(bool Function(E) test);
  E lastWhere(bool Function(E) test);
  E singleWhere(bool Function(E) test);
  bool any(bool Function(E) test);
  bool every(bool Function(E) test);
  R fold<R>(R start, R Function(R, E) combine);
  E reduce(E Function(E, E) combine);
  E elementAt(int index);
  Iterable<E> take(int count);
  Iterable<E> skip(int count);
  List<E> toList();
  Set<E> toSet();
}
abstract class List<E> extends Iterable<E> {
  E operator [](int index);
  void add(E item);
  void addAll(Iterable<E> items);
  void insert(int index, E item);
  E removeAt(int index);
  E removeLast();
  void removeWhere(bool Function(E) test);
  int indexWhere(bool Function(E) test);
  void sort(int Function(E, E) compare);
  List<E> sublist(int start);
}
abstract class tuple<E> extends List<E> {}
abstract class Set<E> extends Iterable<E> { void add(E item); }
abstract class MapEntry<K, V> { K key; V value; }
abstract class Map<K, V> {
  Iterable<K> keys;
  Iterable<V> values;
  Iterable<MapEntry<K, V>> entries;
  V operator [](K key);
  void operator []=(K key, V value);
  V putIfAbsent(K key, V Function() make);
  V remove(K key);
  void forEach(void Function(K, V) action);
}
abstract class Future<T> {
  T awaited;
  Future<R> then<R>(R Function(T) next);
  Future<T> timeout(Duration limit);
}
abstract class FutureOr<T> extends Future<T> {}
abstract class Stream<T> {
  T nextItem;
  Future<T> first;
  void listen(void Function(T) onData);
  Stream<R> map<R>(R Function(T) convert);
  Stream<T> where(bool Function(T) test);
}
abstract class StreamController<T> { Stream<T> stream; }
abstract class Completer<T> { Future<T> future; }
abstract class String { String trim(); String toLowerCase(); String toUpperCase(); }
