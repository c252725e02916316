package dev.sieve.scalar.corrected;

import static java.util.Objects.requireNonNull;

import dev.sieve.runtime.scalar.corrected.CollectionFunctions;
import dev.sieve.scalar.FunctionTable;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.jspecify.annotations.Nullable;

/** Corrects each call of an expression, from the operands up. Doing so again changes no value. */
public final class Corrections extends RexShuttle {
  private final RexBuilder rex;

  public Corrections(RexBuilder rex) {
    this.rex = rex;
  }

  /** The node with corrected expressions, for Calcite's code generator. */
  public static RelNode applyTo(RelNode rel) {
    RexBuilder rex = rel.getCluster().getRexBuilder();
    Corrections corrections = new Corrections(rex);
    if (!(rel instanceof Calc calc)) {
      return rel instanceof Join || rel instanceof Project || rel instanceof Filter
          ? rel.accept(corrections)
          : rel;
    }
    RexProgram program = calc.getProgram();
    // A correction looks at literal operands, which a program keeps apart from their calls.
    List<RexNode> written = new ArrayList<>(program.expandList(program.getProjectList()));
    int width = written.size();
    if (program.getCondition() != null) {
      written.add(program.expandLocalRef(program.getCondition()));
    }
    List<RexNode> corrected = corrections.visitList(written);
    return corrected.equals(written)
        ? rel
        : calc.copy(
            calc.getTraitSet(),
            calc.getInput(),
            RexProgram.create(
                program.getInputRowType(),
                corrected.subList(0, width),
                corrected.size() > width ? corrected.get(width) : null,
                program.getOutputRowType(),
                rex));
  }

  @Override
  public RexNode visitCall(RexCall original) {
    RexNode visited = super.visitCall(original);
    if (!(visited instanceof RexCall call)
        || call.getOperator() instanceof SqlUserDefinedFunction
        || call.operands.isEmpty()) {
      return visited;
    }
    boolean cast = call.isA(SqlKind.CAST) || call.isA(SqlKind.SAFE_CAST);
    // Calcite's code for a value of the type NULL does not compile.
    if (SqlTypeUtil.isNull(call.getType())
        || (cast && SqlTypeUtil.isNull(call.operands.get(0).getType()))) {
      return rex.makeNullLiteral(call.getType());
    }
    RexNode corrected = cast ? new CastCorrections(rex, this).of(call) : function(call);
    return corrected == null ? call : corrected;
  }

  private @Nullable RexNode function(RexCall call) {
    if (FunctionTable.comparesBoxes(call)) {
      return DistinctTests.withEquals(rex, call).accept(this);
    }
    RexNode corrected = new TimeCorrections(rex, this).of(call);
    if (corrected == null) {
      corrected = new UnsignedCorrections(rex, this).of(call);
    }
    if (corrected == null) {
      corrected = new TextCorrections(rex).of(call);
    }
    if (corrected == null) {
      corrected = new RowCorrections(rex).of(call);
    }
    return corrected == null ? collection(call) : corrected;
  }

  /** Calcite compares the entries of maps in their order, and leaves some items unconverted. */
  private @Nullable RexNode collection(RexCall call) {
    if (call.isA(SqlKind.ARRAY_VALUE_CONSTRUCTOR)) {
      RelDataType item = requireNonNull(call.getType().getComponentType());
      boolean mixed =
          SqlTypeUtil.isNumeric(item)
              && call.operands.stream()
                  .anyMatch(value -> value.getType().getSqlTypeName() != item.getSqlTypeName());
      return mixed
          ? call.clone(
              call.getType(),
              call.operands.stream().map(v -> rex.ensureType(item, v, true).accept(this)).toList())
          : null;
    }
    if ((call.isA(SqlKind.EQUALS) || call.isA(SqlKind.NOT_EQUALS))
        && RexUtil.types(call.operands).stream().allMatch(SqlTypeUtil::isMap)) {
      RexNode same =
          StandIn.call(
              rex,
              call.getType(),
              CollectionFunctions.class,
              "sameEntries",
              call.operands.get(0),
              call.operands.get(1));
      return call.isA(SqlKind.EQUALS) ? same : rex.makeCall(SqlStdOperatorTable.NOT, same);
    }
    return null;
  }
}
