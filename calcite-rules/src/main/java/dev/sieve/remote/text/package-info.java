/**
 * The text of a remote statement: templates whose lists, keys and parameters are filled in for each
 * execution, and the quoting of values. Calls Calcite's dialects and the runtime's lists.
 */
@NullMarked
package dev.sieve.remote.text;

import org.jspecify.annotations.NullMarked;
