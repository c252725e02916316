/** The data and the queries of TPC-H, both from io.trino.tpch. May call {@code dev.sieve.data}. */
@NullMarked
package dev.sieve.tpch;

import org.jspecify.annotations.NullMarked;
