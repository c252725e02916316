/** What remote databases are sent, and what comes back. They are H2 databases in this process. */
@NullMarked
package dev.sieve.remote;

import org.jspecify.annotations.NullMarked;
