<?php
// How values move through arrays. Every array is a `tuple`, whatever its keys.

/** @template T */
class tuple {}

/**
 * @template T
 * @template R
 * @param callable(T): R $callback
 * @param T[] $array
 * @return R[]
 */
function array_map($callback, $array) {}

/**
 * @template T
 * @param T[] $array
 * @param callable(T): bool $callback
 * @return T[]
 */
function array_filter($array, $callback = null) {}

/**
 * @template T
 * @param T[] $array
 * @param callable(T, T): int $callback
 */
function usort($array, $callback) {}

/**
 * @template T
 * @param T[] $array
 * @param callable(T, T): int $callback
 */
function uasort($array, $callback) {}
