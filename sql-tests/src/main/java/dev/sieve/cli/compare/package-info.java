/**
 * Runs a workload on stock Calcite and on Sieve, and reports on it. May call {@code cli.script},
 * {@code cli.engine} and {@code cli.answer}.
 */
@NullMarked
package dev.sieve.cli.compare;

import org.jspecify.annotations.NullMarked;
