/** Turns files of SQL into queries, and refuses all else. May call Calcite's parser. */
@NullMarked
package dev.sieve.cli.script;

import org.jspecify.annotations.NullMarked;
