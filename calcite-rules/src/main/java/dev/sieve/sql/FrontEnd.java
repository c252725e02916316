package dev.sieve.sql;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveConfig;
import dev.sieve.logical.Nodes;
import dev.sieve.logical.Spool;
import dev.sieve.sql.aggregates.ViewPercentiles;
import java.util.List;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionConfigImpl;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.config.CalciteSystemProperty;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.ConventionTraitDef;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalciteSqlValidator;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.tools.FrameworkConfig;
import org.jspecify.annotations.Nullable;

/** Takes one statement and its views from text to a logical plan, as a host has configured it. */
final class FrontEnd implements RelOptTable.ViewExpander {
  private final FrameworkConfig config;
  private final SieveConfig sieve;
  private final JavaTypeFactory types;
  private final CalciteConnectionConfig properties;
  private final RelOptCluster cluster;

  FrontEnd(FrameworkConfig config, SieveConfig sieve) {
    this.config = config;
    this.sieve = sieve;
    this.types = new ExactTypeFactory(config.getTypeSystem());
    this.properties = properties(config);
    this.cluster = RelOptCluster.create(volcano(config, properties), new SieveRexBuilder(types));
  }

  RelOptCluster cluster() {
    return cluster;
  }

  SqlParser parser(String sql) {
    SqlParser.Config syntax = config.getParserConfig();
    String text = RefusedTokens.respell(sql, syntax);
    return SqlParser.create(sieve.lists() ? StatementText.forParser(text, syntax) : text, syntax);
  }

  SqlValidator validator() {
    return validator(catalog(), config.getSqlValidatorConfig());
  }

  RelRoot convert(SqlValidator validator, SqlNode validated) {
    SieveConverter converter = converter(validator, catalog());
    RelRoot root = converter.convertQuery(validated, false, true);
    // Calcite's flattener fails on a node that it does not know.
    RelNode flat =
        Nodes.any(root.rel, Spool.class::isInstance)
            ? root.rel
            : converter.flattenTypes(root.rel, true);
    return root.withRel(converter.decorrelate(validated, flat));
  }

  @Override
  public RelRoot expandView(
      RelDataType rowType, String sql, List<String> schemaPath, @Nullable List<String> viewPath) {
    CalciteCatalogReader catalog = catalog().withSchemaPath(schemaPath);
    SqlValidator validator =
        validator(catalog, config.getSqlValidatorConfig().withEmbeddedQuery(true));
    try {
      return ViewPercentiles.check(
          converter(validator, catalog).convertQuery(parser(sql).parseQuery(), true, true),
          rowType);
    } catch (SqlParseException e) {
      throw new IllegalArgumentException("The view " + viewPath + " does not parse", e);
    }
  }

  private CalciteCatalogReader catalog() {
    CalciteSchema schema =
        CalciteSchema.from(
            requireNonNull(config.getDefaultSchema(), "the FrameworkConfig has no defaultSchema"));
    return new CalciteCatalogReader(schema.root(), schema.path(null), types, properties);
  }

  private SqlValidator validator(CalciteCatalogReader catalog, SqlValidator.Config base) {
    SqlValidator stock =
        new CalciteSqlValidator(
            SqlOperatorTables.chain(config.getOperatorTable(), catalog),
            catalog,
            types,
            base.withIdentifierExpansion(true)
                .withConformance(properties.conformance())
                .withDefaultNullCollation(properties.defaultNullCollation())
                .withLenientOperatorLookup(properties.lenientOperatorLookup()));
    return new SieveValidator(stock, sieve);
  }

  private SieveConverter converter(SqlValidator validator, CalciteCatalogReader catalog) {
    return new SieveConverter(
        this,
        validator,
        catalog,
        cluster,
        ListConvertlets.wrap(config.getConvertletTable(), sieve),
        config
            .getSqlToRelConverterConfig()
            .withTrimUnusedFields(false)
            .withTopDownGeneralDecorrelationEnabled(
                properties.topDownGeneralDecorrelationEnabled()),
        sieve);
  }

  /** The properties in the host's context, with the parser's settings for those that it lacks. */
  private static CalciteConnectionConfig properties(FrameworkConfig config) {
    SqlParser.Config syntax = config.getParserConfig();
    CalciteConnectionConfigImpl given =
        config
            .getContext()
            .maybeUnwrap(CalciteConnectionConfigImpl.class)
            .orElse(CalciteConnectionConfig.DEFAULT);
    return withDefault(
        withDefault(given, CalciteConnectionProperty.CASE_SENSITIVE, syntax.caseSensitive()),
        CalciteConnectionProperty.CONFORMANCE,
        syntax.conformance());
  }

  private static CalciteConnectionConfigImpl withDefault(
      CalciteConnectionConfigImpl properties, CalciteConnectionProperty key, Object value) {
    return properties.isSet(key) ? properties : properties.set(key, value.toString());
  }

  private static RelOptPlanner volcano(FrameworkConfig config, CalciteConnectionConfig properties) {
    RelOptPlanner planner = new VolcanoPlanner(config.getCostFactory(), config.getContext());
    planner.setExecutor(config.getExecutor());
    RelOptUtil.registerDefaultRules(
        planner, properties.materializationsEnabled(), Hook.ENABLE_BINDABLE.get(false));
    if (config.getTraitDefs() != null) {
      config.getTraitDefs().forEach(planner::addRelTraitDef);
    } else {
      planner.addRelTraitDef(ConventionTraitDef.INSTANCE);
      if (CalciteSystemProperty.ENABLE_COLLATION_TRAIT.value()) {
        planner.addRelTraitDef(RelCollationTraitDef.INSTANCE);
      }
    }
    return planner;
  }
}
