package dev.sieve.cli.compare;

import com.google.common.collect.Comparators;
import dev.sieve.cli.answer.Answer;
import dev.sieve.cli.engine.EngineException;
import dev.sieve.cli.engine.Prepared;
import java.time.Duration;

/** How one query went on one engine. */
sealed interface Outcome {
  /** The plan, or an empty string if the engine did not get that far. */
  String plan();

  /** The engine answered. The times are the best of so many turns. */
  record Answered(Prepared prepared, Answer answer, Duration prepare, Duration run, int turns)
      implements Outcome {
    @Override
    public String plan() {
      return prepared.plan();
    }

    Duration total() {
      return prepare.plus(run);
    }

    Answered improvedBy(Duration newPrepare, Duration newRun) {
      return new Answered(
          prepared,
          answer,
          Comparators.min(prepare, newPrepare),
          Comparators.min(run, newRun),
          turns + 1);
    }
  }

  /** The engine failed, or ran out of time. */
  record Unanswered(String plan, EngineException cause) implements Outcome {}
}
