/**
 * The rules and phases that replace Enumerable nodes by Sieve's. Calls {@code physical}, {@code
 * codegen}, {@code logical} and {@code plan}.
 */
@NullMarked
package dev.sieve.physical.rule;

import org.jspecify.annotations.NullMarked;
