package dev.sieve.cli.engine;

import dev.sieve.cli.answer.Ordering;
import java.io.Serializable;
import java.time.Duration;

/** A statement that an engine has prepared. Only Calcite tells the plan and the order. */
public record Prepared(Duration time, String plan, Ordering ordering) implements Serializable {}
