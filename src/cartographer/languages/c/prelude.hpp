// How values move through the standard containers. `awaited` is what `*` and `->` reach.

template <class T> struct iterator { T awaited; };
template <class T> struct unique_ptr { T awaited; T get() {} T release() {} void reset(T item) {} };
template <class T> struct shared_ptr : unique_ptr<T> {};
template <class T> struct weak_ptr { shared_ptr<T> lock() {} };
template <class T> struct optional { T awaited; T value() {} T value_or(T other) {} };
template <class T> struct reference_wrapper { T get() {} };
template <class T> struct atomic { T load() {} };
template <class T> struct future { T get() {} };
template <class A, class B> struct pair { A first; B second; };
template <class F> using function = void (*)();

template <class T> struct vector {
  T operator[](int index) {}
  T at(int index) {}
  T front() {}
  T back() {}
  T top() {}
  T data() {}
  iterator<T> begin() {}
  iterator<T> cbegin() {}
  iterator<T> rbegin() {}
  iterator<T> end() {}
  iterator<T> find(T item) {}
  iterator<T> lower_bound(T item) {}
  void push_back(T item) {}
  void push_front(T item) {}
  void push(T item) {}
};
template <class T> struct tuple : vector<T> {};
template <class T> struct array : vector<T> {};
template <class T> struct span : vector<T> {};
template <class T> struct list : vector<T> {};
template <class T> struct deque : vector<T> {};
template <class T> struct queue : vector<T> {};
template <class T> struct priority_queue : vector<T> {};
template <class T> struct stack : vector<T> {};
template <class T> struct set : vector<T> {};
template <class T> struct multiset : vector<T> {};
template <class T> struct unordered_set : vector<T> {};
template <class T> struct initializer_list : vector<T> {};

template <class K, class V> struct map {
  V operator[](K key) {}
  V at(K key) {}
  iterator<pair<K, V>> begin() {}
  iterator<pair<K, V>> cbegin() {}
  iterator<pair<K, V>> rbegin() {}
  iterator<pair<K, V>> end() {}
  iterator<pair<K, V>> find(K key) {}
  iterator<pair<K, V>> lower_bound(K key) {}
  iterator<pair<K, V>> upper_bound(K key) {}
  void emplace(K key, V item) {}
};
template <class K, class V> struct multimap : map<K, V> {};
template <class K, class V> struct unordered_map : map<K, V> {};

// A string literal.
struct literal {};
