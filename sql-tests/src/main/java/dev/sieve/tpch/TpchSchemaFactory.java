package dev.sieve.tpch;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableMap;
import java.util.Map;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaFactory;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractSchema;

/** Generates TPC-H for a model file or a URL. Its one operand is {@code scale}. */
public final class TpchSchemaFactory implements SchemaFactory {
  /** Connections share the tables, which take seconds to make and are never changed. */
  private static final LoadingCache<Double, Map<String, Table>> BY_SCALE =
      CacheBuilder.newBuilder()
          .softValues()
          .build(CacheLoader.from(scale -> ImmutableMap.copyOf(TpchTables.generate(scale))));

  @Override
  public Schema create(SchemaPlus parentSchema, String name, Map<String, Object> operand) {
    Object scale = requireNonNull(operand.get("scale"), "The operand 'scale' is missing");
    Map<String, Table> tables = BY_SCALE.getUnchecked(Double.parseDouble(scale.toString()));
    return new AbstractSchema() {
      @Override
      protected Map<String, Table> getTableMap() {
        return tables;
      }
    };
  }
}
