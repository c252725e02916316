package dev.sieve.logical.list;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;

/**
 * A parameter that is an item of a list. When a list is shown to an adapter as comparisons and the
 * adapter does not take them, this tells {@code x IN (?)} from {@code x = ?}, which may round.
 */
public final class ListParameter extends RexDynamicParam {
  ListParameter(RelDataType type, int index) {
    super(type, index);
  }
}
