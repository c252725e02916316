/**
 * Runs an engine in a JVM of its own. Stock Calcite can be stopped in no other way, and neither
 * engine then shapes the other's compiled code or heap. May call {@code cli.answer}, the drivers
 * and the test data.
 */
@NullMarked
package dev.sieve.cli.engine;

import org.jspecify.annotations.NullMarked;
