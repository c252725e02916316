package dev.sieve.scalar;

import org.apache.calcite.rex.RexCall;

/** An {@code SqlOperator} that stands for one of Calcite's, so that Calcite's rules leave it be. */
public interface OperatorAlias {
  /** The same call, of the operator that this one stands for. */
  RexCall reveal(RexCall call);

  /** The ordinary form of any call. */
  static RexCall resolve(RexCall call) {
    return call.getOperator() instanceof OperatorAlias alias ? alias.reveal(call) : call;
  }
}
