/** The scans of columnar tables, and the rules that narrow them to the columns in use. */
@NullMarked
package dev.sieve.physical.scans;

import org.jspecify.annotations.NullMarked;
