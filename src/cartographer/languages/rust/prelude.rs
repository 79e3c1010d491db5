// How values move through the standard containers. `awaited` is what `?` and `Some(x)` take out,
// and `nextItem` is the variable of a `for` loop. A parameter has a type only where it matters.

struct Option<T> { awaited: T, nextItem: T }
impl<T> Option<T> {
    fn unwrap(self) -> T;
    fn expect(self, message: _) -> T;
    fn unwrap_or(self, other: T) -> T;
    fn unwrap_or_default(self) -> T;
    fn unwrap_or_else(self, make: fn() -> T) -> T;
    fn get_or_insert_with(self, make: fn() -> T) -> T;
    fn as_ref(self) -> Option<T>;
    fn as_mut(self) -> Option<T>;
    fn as_deref(self) -> Option<T>;
    fn as_deref_mut(self) -> Option<T>;
    fn cloned(self) -> Option<T>;
    fn copied(self) -> Option<T>;
    fn take(self) -> Option<T>;
    fn or(self, other: _) -> Option<T>;
    fn or_else(self, make: fn() -> _) -> Option<T>;
    fn filter(self, test: fn(T)) -> Option<T>;
    fn is_some_and(self, test: fn(T));
    fn is_none_or(self, test: fn(T));
    fn map<R>(self, change: fn(T) -> R) -> Option<R>;
    fn map_or<R>(self, other: R, change: fn(T) -> R) -> R;
    fn map_or_else<R>(self, make: fn() -> R, change: fn(T) -> R) -> R;
    fn and_then<R>(self, change: fn(T) -> R) -> R;
    fn ok_or(self, error: _) -> Result<T>;
    fn ok_or_else(self, make: fn()) -> Result<T>;
    fn context(self, message: _) -> Result<T>;
    fn with_context(self, make: fn()) -> Result<T>;
    fn iter(self) -> Iterator<T>;
    fn into_iter(self) -> Iterator<T>;
}

struct Result<T, E> { error: E }
impl<T, E> Option<T> for Result<T, E> {
    fn ok(self) -> Option<T>;
    fn is_ok_and(self, test: fn(T));
    fn map_err<R>(self, change: fn(E) -> R) -> Result<T, R>;
    fn unwrap_err(self) -> E;
}

struct Iterator<T> { nextItem: T }
impl<T> Iterator<T> {
    fn iter(self) -> Iterator<T>;
    fn iter_mut(self) -> Iterator<T>;
    fn into_iter(self) -> Iterator<T>;
    fn cloned(self) -> Iterator<T>;
    fn copied(self) -> Iterator<T>;
    fn rev(self) -> Iterator<T>;
    fn peekable(self) -> Iterator<T>;
    fn skip(self, count: _) -> Iterator<T>;
    fn take(self, count: _) -> Iterator<T>;
    fn chain(self, other: _) -> Iterator<T>;
    fn filter(self, test: fn(T)) -> Iterator<T>;
    fn take_while(self, test: fn(T)) -> Iterator<T>;
    fn skip_while(self, test: fn(T)) -> Iterator<T>;
    fn enumerate(self) -> Iterator<(usize, T)>;
    fn zip<U>(self, other: Iterator<U>) -> Iterator<(T, U)>;
    fn map<R>(self, change: fn(T) -> R) -> Iterator<R>;
    fn filter_map<R>(self, change: fn(T) -> Option<R>) -> Iterator<R>;
    fn flat_map<R>(self, change: fn(T) -> Iterator<R>) -> Iterator<R>;
    fn fold<R>(self, start: R, step: fn(R, T)) -> R;
    fn for_each(self, act: fn(T));
    fn try_for_each(self, act: fn(T));
    fn any(self, test: fn(T));
    fn all(self, test: fn(T));
    fn position(self, test: fn(T));
    fn find(self, test: fn(T)) -> Option<T>;
    fn find_map<R>(self, change: fn(T) -> R) -> R;
    fn max_by_key(self, key: fn(T)) -> Option<T>;
    fn min_by_key(self, key: fn(T)) -> Option<T>;
    fn next(self) -> Option<T>;
    fn peek(self) -> Option<T>;
    fn last(self) -> Option<T>;
    fn nth(self, index: _) -> Option<T>;
    fn collect(self) -> Vec<T>;
}
type IntoIterator<T> = Iterator<T>;

struct Vec<T>;
impl<T> Iterator<T> for Vec<T> {
    fn new() -> Vec<T>;
    fn with_capacity(count: _) -> Vec<T>;
    fn push(self, item: T);
    fn push_back(self, item: T);
    fn extend(self, items: Iterator<T>);
    fn get(self, index: _) -> Option<T>;
    fn get_mut(self, index: _) -> Option<T>;
    fn first(self) -> Option<T>;
    fn last_mut(self) -> Option<T>;
    fn pop(self) -> Option<T>;
    fn pop_front(self) -> Option<T>;
    fn drain(self, range: _) -> Iterator<T>;
    fn as_slice(self) -> Vec<T>;
    fn to_vec(self) -> Vec<T>;
    fn retain(self, test: fn(T));
    fn sort_by(self, compare: fn(T, T));
    fn sort_by_key(self, key: fn(T));
    fn sort_unstable_by(self, compare: fn(T, T));
    fn sort_unstable_by_key(self, key: fn(T));
}
type VecDeque<T> = Vec<T>;

// An array, a slice or a tuple.
struct tuple<T>;
impl<T> Vec<T> for tuple<T> {}

struct HashSet<T>;
impl<T> Vec<T> for HashSet<T> {
    fn new() -> HashSet<T>;
    fn insert(self, item: T);
}
type BTreeSet<T> = HashSet<T>;
type IndexSet<T> = HashSet<T>;

struct HashMap<K, V>;
impl<K, V> Iterator<(K, V)> for HashMap<K, V> {
    fn new() -> HashMap<K, V>;
    fn insert(self, key: K, value: V) -> Option<V>;
    fn get(self, key: _) -> Option<V>;
    fn get_mut(self, key: _) -> Option<V>;
    fn remove(self, key: _) -> Option<V>;
    fn entry(self, key: K) -> MapEntry<V>;
    fn keys(self) -> Iterator<K>;
    fn values(self) -> Iterator<V>;
    fn values_mut(self) -> Iterator<V>;
    fn into_values(self) -> Iterator<V>;
}
type BTreeMap<K, V> = HashMap<K, V>;
type IndexMap<K, V> = HashMap<K, V>;

struct MapEntry<V>;
impl<V> MapEntry<V> {
    fn or_default(self) -> V;
    fn or_insert(self, value: V) -> V;
    fn or_insert_with(self, make: fn() -> V) -> V;
}

struct RefCell<T>;
impl<T> RefCell<T> {
    fn new(value: T) -> RefCell<T>;
    fn borrow(self) -> T;
    fn borrow_mut(self) -> T;
    fn get_mut(self) -> T;
    fn into_inner(self) -> T;
}

struct OnceCell<T>;
impl<T> OnceCell<T> {
    fn get(self) -> Option<T>;
    fn get_or_init(self, make: fn() -> T) -> T;
    fn get_or_try_init(self, make: fn()) -> Result<T>;
}
type OnceLock<T> = OnceCell<T>;

// The standard locks give a `Result` and others give the guard itself, so this serves as both.
struct MutexGuard<T> { pointee: T, awaited: T }
impl<T> MutexGuard<T> {
    fn unwrap(self) -> T;
    fn expect(self, message: _) -> T;
}
type Ref<T> = MutexGuard<T>;
type RefMut<T> = MutexGuard<T>;
type RwLockReadGuard<T> = MutexGuard<T>;
type RwLockWriteGuard<T> = MutexGuard<T>;
type LazyLock<T> = MutexGuard<T>;
type Lazy<T> = MutexGuard<T>;

struct Mutex<T>;
impl<T> Mutex<T> {
    fn new(value: T) -> Mutex<T>;
    fn lock(self) -> MutexGuard<T>;
    fn read(self) -> MutexGuard<T>;
    fn write(self) -> MutexGuard<T>;
}
type RwLock<T> = Mutex<T>;

struct Into<T>;
impl<T> Into<T> {
    fn into(self) -> T;
    fn as_ref(self) -> T;
}
type AsRef<T> = Into<T>;

// The web frameworks' wrappers of shared state.
struct State<T>(T);
type Extension<T> = State<T>;
type Json<T> = State<T>;
type Data<T> = MutexGuard<T>;
