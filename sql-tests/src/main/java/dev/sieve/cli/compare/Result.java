package dev.sieve.cli.compare;

import dev.sieve.cli.answer.Verdict;
import dev.sieve.cli.script.Query;

/** How one query went on both engines. */
record Result(Query query, Outcome stock, Outcome sieve, Verdict verdict) {}
