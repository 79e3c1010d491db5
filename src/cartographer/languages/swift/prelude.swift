// The standard types through which values flow. An optional stands for the value that it wraps.

class Sequence<Element> {
    var nextItem: Element
    func forEach(_ body: (Element) -> Void) {}
    func map<R>(_ transform: (Element) -> R) -> [R] {}
    func compactMap<R>(_ transform: (Element) -> R) -> [R] {}
    func flatMap<R>(_ transform: (Element) -> [R]) -> [R] {}
    func filter(_ test: (Element) -> Bool) -> [Element] {}
    func first(where test: (Element) -> Bool) -> Element {}
    func last(where test: (Element) -> Bool) -> Element {}
    func contains(where test: (Element) -> Bool) -> Bool {}
    func allSatisfy(_ test: (Element) -> Bool) -> Bool {}
    func sorted(by order: (Element, Element) -> Bool = nil) -> [Element] {}
    func min(by order: (Element, Element) -> Bool = nil) -> Element {}
    func max(by order: (Element, Element) -> Bool = nil) -> Element {}
    func reduce<R>(_ start: R, _ step: (R, Element) -> R) -> R {}
    func reduce<R>(into start: R, _ step: (R, Element) -> Void) -> R {}
    func enumerated() -> [(Int, Element)] {}
    func reversed() -> [Element] {}
    func prefix(_ count: Int) -> [Element] {}
    func suffix(_ count: Int) -> [Element] {}
    func dropFirst(_ count: Int = 1) -> [Element] {}
    func dropLast(_ count: Int = 1) -> [Element] {}
}
class Collection<Element>: Sequence<Element> {
    var first: Element
    var last: Element
    func firstIndex(where test: (Element) -> Bool) -> Int {}
    func removeAll(where test: (Element) -> Bool = nil) {}
    func removeFirst() -> Element {}
    func randomElement() -> Element {}
}
class Array<Element>: Collection<Element> {
    subscript(index: Int) -> Element {}
    func append(_ item: Element) {}
    func append(contentsOf items: Sequence<Element>) {}
    func insert(_ item: Element, at index: Int) {}
    func remove(at index: Int) -> Element {}
    func removeLast() -> Element {}
    func popLast() -> Element {}
    func sort(by order: (Element, Element) -> Bool = nil) {}
}
class tuple<Element>: Array<Element> {}
class Set<Element>: Collection<Element> {
    func insert(_ item: Element) {}
    func union(_ other: Sequence<Element>) -> Set<Element> {}
    func subtracting(_ other: Sequence<Element>) -> Set<Element> {}
}
class Dictionary<Key, Value>: Collection<(Key, Value)> {
    var keys: [Key]
    var values: [Value]
    subscript(key: Key, default fallback: Value = nil) -> Value {}
    func removeValue(forKey key: Key) -> Value {}
    func mapValues<R>(_ transform: (Value) -> R) -> [Key: R] {}
}
class AsyncStream<Element>: Sequence<Element> {}
class AsyncThrowingStream<Element, Failure>: Sequence<Element> {}
class Result<Success, Failure> {
    var `success.0`: Success
    var `failure.0`: Failure
    func get() -> Success {}
}
class String {
    func lowercased() -> String {}
    func uppercased() -> String {}
}
