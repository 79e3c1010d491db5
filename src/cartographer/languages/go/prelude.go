// How values move through Go's containers. `rangeKey` is the first variable of a `range` loop.
package prelude

// A slice, an array, or a function's several results.
type tuple[T any] struct{}

func (t tuple[T]) setElement(index int, item T)

type mapping[K, V any] struct{ rangeKey K }

func (m mapping[K, V]) setElement(key K, item V)

type channel[T any] struct{ rangeKey T }

// From iter.
type Seq[T any] struct{ rangeKey T }
type Seq2[K, V any] struct{ rangeKey K }

// From sync/atomic.
type Pointer[T any] struct{}

func (p Pointer[T]) Load() T
func (p Pointer[T]) Swap(value T) T

// From slices and maps.
func Clone[T any](items T) T
func Collect[T any](items Seq[T]) []T
func Backward[T any](items []T) Seq2[int, T]
func Keys[K, V any](items map[K]V) Seq[K]
func Values[K, V any](items map[K]V) Seq[V]
