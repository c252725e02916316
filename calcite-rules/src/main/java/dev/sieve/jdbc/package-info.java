/**
 * What a host uses of a Sieve connection: its listeners, and the classes to extend for a prepare
 * step of its own. May call {@code jdbc.prepare} and {@code sql}.
 */
@NullMarked
package dev.sieve.jdbc;

import org.jspecify.annotations.NullMarked;
