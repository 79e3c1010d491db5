// The standard types through which values flow. One class stands for all the sequences.

class Iterable[A] {
  val nextItem: A
  val head: A
  val last: A
  val headOption: Option[A]
  val lastOption: Option[A]
  val tail: Seq[A]
  val toList: Seq[A]
  val toSeq: Seq[A]
  val toSet: Seq[A]
  val toVector: Seq[A]
  val toArray: Seq[A]
  val iterator: Seq[A]
  val asScala: Seq[A]
  val reverse: Seq[A]
  val distinct: Seq[A]
  val sorted: Seq[A]
  val zipWithIndex: Seq[(A, Int)]
  def foreach(f: A => Unit): Unit
  def map[B](f: A => B): Seq[B]
  def flatMap[B](f: A => Iterable[B]): Seq[B]
  def collect[B](f: A => B): Seq[B]
  def collectFirst[B](f: A => B): Option[B]
  def filter(p: A => Boolean): Seq[A]
  def filterNot(p: A => Boolean): Seq[A]
  def find(p: A => Boolean): Option[A]
  def exists(p: A => Boolean): Boolean
  def forall(p: A => Boolean): Boolean
  def count(p: A => Boolean): Int
  def sortBy[B](f: A => B): Seq[A]
  def maxBy[B](f: A => B): A
  def minBy[B](f: A => B): A
  def groupBy[K](f: A => K): Map[K, Seq[A]]
  def partition(p: A => Boolean): (Seq[A], Seq[A])
  def foldLeft[B](start: B)(f: (B, A) => B): B
  def zip[B](other: Iterable[B]): Seq[(A, B)]
  def take(count: Int): Seq[A]
  def drop(count: Int): Seq[A]
  def ++(other: Iterable[A]): Seq[A]
}
class Seq[A] extends Iterable[A] {
  def apply(index: Int): A
  def :+(item: A): Seq[A]
}
object Seq { def apply[B](items: B*): Seq[B] }
class tuple[A] extends Seq[A]
type List[A] = Seq[A]
type Vector[A] = Seq[A]
type Array[A] = Seq[A]
type Set[A] = Seq[A]
type IndexedSeq[A] = Seq[A]
type Iterator[A] = Seq[A]
type ListBuffer[A] = Seq[A]
type ArrayBuffer[A] = Seq[A]

class Map[K, V] extends Iterable[(K, V)] {
  val keys: Seq[K]
  val values: Seq[V]
  def apply(key: K): V
  def get(key: K): Option[V]
  def getOrElse(key: K, default: V): V
  def getOrElseUpdate(key: K, default: V): V
  def mapValues[W](f: V => W): Map[K, W]
}
class Option[A] extends Iterable[A] {
  val `Some.0`: A
  val `Success.0`: A
  val get: A
  val orNull: A
  val toOption: Option[A]
  def map[B](f: A => B): Option[B]
  def flatMap[B](f: A => Iterable[B]): Option[B]
  def filter(p: A => Boolean): Option[A]
  def fold[B](empty: B)(f: A => B): B
  def getOrElse(default: A): A
  def orElse(other: Option[A]): Option[A]
}
object Option { def apply[B](value: B): Option[B] }
type Some[A] = Option[A]
type Try[A] = Option[A]
type Future[A] = Option[A]
class Either[L, R] extends Option[R] {
  val `Left.0`: L
  val `Right.0`: R
  def fold[B](left: L => B, right: R => B): B
}
class String { val trim: String; val toLowerCase: String; val stripMargin: String }
