package dev.sieve.cli.script;

/** A file cannot be used as a workload. The message says where and why. */
public final class ScriptException extends Exception {
  private static final long serialVersionUID = 1L;

  ScriptException(String message) {
    super(message);
  }
}
