/**
 * What each database product may be sent, and how it is spelt there. A product has one file, and
 * whatever that does not list runs in Sieve. Calls only Calcite.
 */
@NullMarked
package dev.sieve.remote.product;

import org.jspecify.annotations.NullMarked;
