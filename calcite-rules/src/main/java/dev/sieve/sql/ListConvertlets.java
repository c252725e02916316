package dev.sieve.sql;

import dev.sieve.SieveConfig;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;

/** Converts IN lists to row expressions. */
public final class ListConvertlets {
  private ListConvertlets() {}

  public static SqlRexConvertletTable wrap(SqlRexConvertletTable stock, SieveConfig sieve) {
    return stock;
  }
}
