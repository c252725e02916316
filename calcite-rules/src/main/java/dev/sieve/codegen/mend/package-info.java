/** Rewrites the Java that Calcite generates, before it is compiled. Calls only the runtime. */
@NullMarked
package dev.sieve.codegen.mend;

import org.jspecify.annotations.NullMarked;
