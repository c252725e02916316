package dev.sieve.cli.engine;

/** An engine gave no answer. The message is the cause as a user should read it. */
public final class EngineException extends Exception {
  private static final long serialVersionUID = 1L;

  private final boolean timeout;

  EngineException(String message, boolean timeout) {
    super(message);
    this.timeout = timeout;
  }

  public boolean isTimeout() {
    return timeout;
  }
}
