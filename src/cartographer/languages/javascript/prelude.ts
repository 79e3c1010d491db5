// How values move through the standard containers and helpers.
// A parameter has a type only where its argument is stored or called. `awaited` is what `await`
// gives, `nextItem` what a loop does, and "[]" what a computed key does.

export class Iterable<T> {
  nextItem: T;
  forEach(visit: (item: T) => void): void {}
  values(): Iterator<T> {}
}

export class Iterator<T> extends Iterable<T> {
  next(): IteratorResult<T> {}
}

export class IteratorResult<T> {
  value: T;
}

export class Array<T> extends Iterable<T> {
  "[]": T;
  static from<U>(items: Iterable<U>): Array<U> {}
  push(item: T): number {}
  unshift(item: T): number {}
  at(): T {}
  pop(): T {}
  shift(): T {}
  slice(): Array<T> {}
  splice(): Array<T> {}
  reverse(): Array<T> {}
  concat(items: Iterable<T>): Array<T> {}
  sort(compare: (one: T, other: T) => number): Array<T> {}
  toSorted(compare: (one: T, other: T) => number): Array<T> {}
  filter(test: (item: T) => boolean): Array<T> {}
  find(test: (item: T) => boolean): T {}
  findLast(test: (item: T) => boolean): T {}
  findIndex(test: (item: T) => boolean): number {}
  some(test: (item: T) => boolean): boolean {}
  every(test: (item: T) => boolean): boolean {}
  map<U>(change: (item: T) => U): Array<U> {}
  flatMap<U>(change: (item: T) => Array<U>): Array<U> {}
  reduce<U>(fold: (total: U, item: T) => U, start: U): U {}
  entries(): Iterator<[number, T]> {}
}

export class tuple<T> extends Array<T> {}

export class Set<T> extends Iterable<T> {
  constructor(items: Iterable<T>) {}
  add(item: T): this {}
  keys(): Iterator<T> {}
}

export class Map<K, V> extends Iterable<[K, V]> {
  constructor(entries: Iterable<[K, V]>) {}
  get(): V {}
  set(key: K, value: V): this {}
  keys(): Iterator<K> {}
  values(): Iterator<V> {}
  entries(): Iterator<[K, V]> {}
  forEach(visit: (value: V, key: K) => void): void {}
}

export class Record<K, V> {
  "[]": V;
}

export class Promise<T> {
  awaited: T;
  constructor(run: (resolve: (value: T) => void) => void) {}
  static resolve<U>(value: U): Promise<U> {}
  then<U>(next: (value: T) => U | Promise<U>, failed: () => void): Promise<U> {}
  catch(failed: () => void): Promise<T> {}
  finally(after: () => void): Promise<T> {}
}

export class Ref<T> {
  current: T;
  value: T;
}

export type ReadonlyArray<T> = Array<T>;
export type ArrayLike<T> = Array<T>;
export type ReadonlySet<T> = Set<T>;
export const WeakSet = Set;
export type ReadonlyMap<K, V> = Map<K, V>;
export const WeakMap = Map;
export type PromiseLike<T> = Promise<T>;
export type IterableIterator<T> = Iterator<T>;
export type AsyncIterable<T> = Iterator<T>;
export type AsyncIterableIterator<T> = Iterator<T>;
export type Generator<T> = Iterator<T>;
export type AsyncGenerator<T> = Iterator<T>;
export type Function = () => unknown;

// These change which members a type has, but not what a member is.
export type Partial<T> = T;
export type Required<T> = T;
export type Readonly<T> = T;
export type NonNullable<T> = T;
export type Pick<T> = T;
export type Omit<T> = T;
export type Exclude<T> = T;
export type Extract<T> = T;
// What these stand for is left to the values that flow there.
export type ReturnType = unknown;
export type InstanceType = unknown;
export type Parameters = unknown;
export type Awaited = unknown;

// React and Vue
export type FC<P> = (properties: P) => unknown;
export type PropsWithChildren<P> = P;
export function useMemo<T>(make: () => T): T {}
export function useRef<T>(start: T): Ref<T> {}
export function useState<T>(start: T): [T, (value: T) => void] {}
export function createContext<T>(start: T): Ref<T> {}
export function useContext<T>(context: Ref<T>): T {}
export function ref<T>(start: T): Ref<T> {}
export function shallowRef<T>(start: T): Ref<T> {}
export function reactive<T>(target: T): T {}
export function computed<T>(make: () => T): Ref<T> {}

// Zustand and Pinia, whose plug-in calls these for each store
export class ZustandStore<T> {
  "<call>"<U>(select: (state: T) => U): U | T {}
  getState(): T {}
}
export function zustandStore<T>(create: (set: unknown, get: () => T) => T): ZustandStore<T> {}
export function piniaStore<T>(actions: T): () => T {}
