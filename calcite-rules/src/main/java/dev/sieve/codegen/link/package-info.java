/** Makes generated code runnable, by reflection or through Janino. Calls only Calcite. */
@NullMarked
package dev.sieve.codegen.link;

import org.jspecify.annotations.NullMarked;
