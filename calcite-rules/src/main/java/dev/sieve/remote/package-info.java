/** Sends work to remote databases. Calls {@code plan} and {@code logical}. */
@NullMarked
package dev.sieve.remote;

import org.jspecify.annotations.NullMarked;
