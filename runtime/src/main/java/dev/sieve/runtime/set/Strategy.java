package dev.sieve.runtime.set;

/** How a set stores its members and finds a key. The answer never depends on it. */
public enum Strategy {
  /** Compares the key with every member. */
  CHAIN,
  /** Checks the bounds of contiguous integers. */
  RANGE,
  /** Keeps one bit for each integer between the least and the greatest member. */
  BITMAP,
  /** Reads one slot of a table in which no two members collide. */
  ONE_PROBE,
  /** Takes one byte of the key as the index of a bucket of four members. */
  BYTE_INDEX,
  /** A hash table, which takes any set. */
  HASH,
  /** Rejects most strings or binaries on a fingerprint, and compares the rest. */
  BYTES
}
