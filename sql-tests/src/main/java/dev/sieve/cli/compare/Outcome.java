package dev.sieve.cli.compare;

import dev.sieve.cli.answer.Answer;
import dev.sieve.cli.engine.EngineException;
import dev.sieve.cli.engine.Prepared;
import java.time.Duration;

/** How one query went on one engine. */
sealed interface Outcome {
  /** The plan, or an empty string if the engine did not get that far. */
  String plan();

  /** The engine answered. Once the query has been timed, the times are warm ones. */
  record Answered(Prepared prepared, Answer answer, Duration run) implements Outcome {
    @Override
    public String plan() {
      return prepared.plan();
    }

    Duration total() {
      return prepared.time().plus(run);
    }
  }

  /** The engine failed, or ran out of time. */
  record Unanswered(String plan, EngineException cause) implements Outcome {}
}
