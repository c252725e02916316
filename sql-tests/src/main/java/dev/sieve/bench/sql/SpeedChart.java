package dev.sieve.bench.sql;

import com.google.errorprone.annotations.FormatMethod;
import dev.sieve.bench.MarkdownTable;
import java.util.List;
import java.util.Locale;

/** Draws each engine's mean speed-up over stock as an SVG bar chart, on a logarithmic scale. */
final class SpeedChart {
  private static final int WIDTH = 720;
  private static final int LABEL_WIDTH = 190;
  private static final int BAR_ROOM = 450;
  private static final int ROW_HEIGHT = 24;

  /** Bars start below 1, so that stock's own has a length. */
  private static final double ORIGIN = 0.5;

  private final StringBuilder shapes = new StringBuilder();
  private int y;

  private SpeedChart() {}

  static String draw(List<Timings> suites) {
    double fastest =
        suites.stream()
            .flatMap(
                suite ->
                    Engine.MAIN.stream().map(engine -> suite.meanSpeedUp(engine, Engine.STOCK)))
            .filter(Double::isFinite)
            .reduce(1.0, Math::max);
    SpeedChart chart = new SpeedChart();
    chart.heading("Speed-up over stock Calcite (geometric mean, logarithmic scale)", 16);
    for (Timings suite : suites) {
      chart.heading(suite.suite(), 14);
      for (Engine engine : Engine.MAIN) {
        chart.bar(engine, suite.meanSpeedUp(engine, Engine.STOCK), fastest);
      }
    }
    return String.format(
        Locale.ROOT,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"sans-serif\" font-size=\"13\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n%s</svg>\n",
        WIDTH,
        chart.y + ROW_HEIGHT,
        chart.shapes);
  }

  private void heading(String text, int size) {
    y += ROW_HEIGHT + 6;
    add("<text x=\"12\" y=\"%d\" font-size=\"%d\" font-weight=\"bold\">%s</text>", y, size, text);
  }

  private void bar(Engine engine, double speedUp, double fastest) {
    if (Double.isNaN(speedUp)) {
      return;
    }
    y += ROW_HEIGHT;
    long length =
        Math.max(1, Math.round(BAR_ROOM * Math.log(speedUp / ORIGIN) / Math.log(fastest / ORIGIN)));
    String colour =
        switch (engine) {
          case STOCK, TUNED_STOCK -> "#9aa0a6";
          case DUCKDB -> "#e0a800";
          default -> "#1a6fc4";
        };
    add(
        "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>",
        LABEL_WIDTH - 8, y, engine.label());
    add(
        "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"18\" fill=\"%s\"/>",
        LABEL_WIDTH, y - 14, length, colour);
    add(
        "<text x=\"%d\" y=\"%d\">%s</text>",
        LABEL_WIDTH + length + 6, y, MarkdownTable.times(speedUp));
  }

  @FormatMethod
  private void add(String element, Object... values) {
    shapes.append(String.format(Locale.ROOT, element, values)).append('\n');
  }
}
