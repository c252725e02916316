package dev.sieve.physical.scans;

import dev.sieve.codegen.ScanRel;
import org.apache.calcite.util.ImmutableBitSet;

/** The scan of a {@link ColumnarTable}, whose row type may have only some of the columns. */
public interface ColumnarScan extends ScanRel {
  /** A scan of only these of this scan's fields. */
  ColumnarScan keeping(ImmutableBitSet fields);
}
