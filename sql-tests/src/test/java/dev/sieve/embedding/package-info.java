/** Tests Sieve as a host meets it: the ways in, the settings, profiles, memory and stopping. */
@NullMarked
package dev.sieve.embedding;

import org.jspecify.annotations.NullMarked;
