/**
 * What the driver and {@code Sieve.planner} do to a statement before any rule sees it. Calls {@code
 * rule} and {@code rel}.
 */
@NullMarked
package dev.sieve.sql;

import org.jspecify.annotations.NullMarked;
