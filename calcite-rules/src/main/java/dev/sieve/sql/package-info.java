/**
 * What the driver and {@code Sieve.planner} do to a statement before any rule sees it. Calls the
 * packages whose syntax and work-arounds it applies: {@code list}, {@code finetime}, {@code
 * aggregate}, {@code workaround}, {@code recursion} and {@code unnest}.
 */
@NullMarked
package dev.sieve.sql;

import org.jspecify.annotations.NullMarked;
