/**
 * Checks and times a suite of queries on several engines in one JVM. May call {@code cli.engine},
 * {@code cli.answer} and {@code dev.sieve.data}.
 */
@NullMarked
package dev.sieve.bench.sql;

import org.jspecify.annotations.NullMarked;
