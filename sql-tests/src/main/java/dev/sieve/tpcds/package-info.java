/** The data of TPC-DS, from io.trino.tpcds, and its queries. May call {@code dev.sieve.data}. */
@NullMarked
package dev.sieve.tpcds;

import org.jspecify.annotations.NullMarked;
