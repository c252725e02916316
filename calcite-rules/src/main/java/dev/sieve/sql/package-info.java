/**
 * What the driver and {@code Sieve.planner} do to a statement before any rule sees it: the
 * validator and the converter. Calls the planning packages, and none of {@code jdbc}.
 */
@NullMarked
package dev.sieve.sql;

import org.jspecify.annotations.NullMarked;
