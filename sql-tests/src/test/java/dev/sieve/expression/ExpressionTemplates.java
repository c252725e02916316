package dev.sieve.expression;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Expressions over the columns of {@link Samples}. In a template, {@code $n} stands for a number,
 * {@code $i} for an integer, {@code $s} for a string, {@code $d} for a date, {@code $p} for a
 * timestamp and {@code $b} for a condition, and braces hold alternatives.
 */
final class ExpressionTemplates {
  private static final Pattern HOLE = Pattern.compile("\\$(\\w)|\\{([^{}]*)}");

  private static final Map<String, String> LEAVES =
      Map.of(
          "i", "{i1;i2;i1;i2;l1;l2;t1;t2;0;2;-1;7}",
          "n", "{m1;m2;m1;m2;w1;w2;i1;i2;l1;l2;t2;f1;f2;r1;r2;1;0.5;12.345;2e0}",
          "s", "{s1;s2;s1;s2;'ab'}",
          "d", "{d1;d2;d1;d2;date '2000-08-31'}",
          "p", "{p1;p2}",
          "b", "{b1;b2;i2 > 3;s2 = 'ab'}");

  static final Map<String, List<String>> TEMPLATES =
      ImmutableMap.of(
          "n",
              lines(
                  """
              $n + $n
              $n - $n
              $n * $n
              $n / $n
              {m1;m2;w1;w2} {+;-;*} {m1;m2;w1;w2;l2;1}
              {f1;f2;r1} {+;-;*;/} {f2;r2;m2;l1}
              - $n
              abs($n)
              round($n{;, 1;, 3;, -1})
              cast($n as decimal({4, 1;7, 2;12, 0;18, 9;19, 2}))
              cast($n as {double;real})
              case when $b then $n when $b then $n{; else $n} end
              case when $b then {m1;m2} {else 0;else m2 * 2;} end
              coalesce($n, $n)
              sign($n)"""),
          "i",
              lines(
                  """
              $i {+;-} $i
              $i * $i
              $i / $i
              mod($i, $i)
              cast($n as {tinyint;smallint;integer;bigint})
              char_length($s)
              extract({year;quarter;month;week;day;dow;doy;isodow;decade;century} from {$d;$p})
              extract({hour;minute;second} from $p)
              case when $b then $i else $i end
              nullif($i, $i)
              position('b' in $s)"""),
          "s",
              lines(
                  """
              substring($s from {-1;0;1;2;5} {;for 0;for 1;for 2;for 9})
              substring($s from {i1;i2} {;for 2;for i2})
              substr($s, {-2;0;1;3;i2}{;, 2;, i2})
              {upper;lower}($s)
              $s || $s
              cast($s as {varchar(2);char(3);char(22);varchar;varchar(30)})
              case when $b then $s {else $s;} end
              coalesce($s, 'none')
              trim({;leading 'a' from;trailing 'b' from} $s)"""),
          "d",
              lines(
                  """
              $d {+;-} interval {'1' month;'13' month;'2' year;'30' day;'36' hour}
              cast({$p;$s} as date)
              coalesce($d, $d)"""),
          "p",
              lines(
                  """
              $p {+;-} interval {'1' month;'3' day;'90' minute}
              cast($d as timestamp(3))"""),
          "b",
              lines(
                  """
              $n {=;<>;<;<=;>;>=} $n
              $n {=;<;>=} {0;1.5;12.345;-3.00001;99999999999999999}
              $n {;not} between 0.505 and 50
              $i in (1, 2, 5)
              $s {=;<>;<;>=} $s
              $s {;not} in ('a', 'ab')
              $d {=;<;>=} $d
              $s {;not} like {'a%';'%b';'%a%b%';'ab';'%';'';'%special%requests%';'%ab%ab';'%%b%'}
              $s like {'_';'a_b';'%_b';'_%_';'%a_%';'%é%';'%_é_%'}
              $s like {'b!_c';'%!%';'a!b';'a!!%'} escape '!'
              $s like $s
              {$n;$s;$b} is {;not} null
              {$i is distinct from $i;$s is not distinct from $s}
              $b {and;or} $b
              not $b
              $b is {;not} {true;false}
              $b = $b
              case when $b then $b else $b end"""));

  private final Random random;

  ExpressionTemplates(Random random) {
    this.random = random;
  }

  /** Fills a template in with expressions of up to this depth. */
  String fill(String template, int depth) {
    return HOLE.matcher(template)
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    hole.group(1) == null
                        ? fill(pick(Splitter.on(';').splitToList(hole.group(2))), depth)
                        : "(" + any(hole.group(1), depth) + ")"));
  }

  private String any(String kind, int depth) {
    return depth == 0 || random.nextInt(4) == 0
        ? fill(Objects.requireNonNull(LEAVES.get(kind)), 0)
        : fill(pick(Objects.requireNonNull(TEMPLATES.get(kind))), depth - 1);
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> lines(String text) {
    return text.lines().toList();
  }
}
