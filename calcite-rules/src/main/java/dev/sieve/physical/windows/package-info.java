/**
 * The node that runs window functions, and its compilation. Calls {@code physical}, {@code
 * codegen}, {@code aggregate} and the runtime.
 */
@NullMarked
package dev.sieve.physical.windows;

import org.jspecify.annotations.NullMarked;
