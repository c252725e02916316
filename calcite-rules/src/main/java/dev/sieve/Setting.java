package dev.sieve;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One {@code sieve.*} property: its name, its default, and the values that it takes.
 *
 * @param allowed the values that it takes, in words
 * @param parser reads a value, and throws an {@link IllegalArgumentException} or an {@link
 *     ArithmeticException} for one that is not allowed
 */
record Setting<T>(String name, String byDefault, String allowed, Function<String, T> parser) {
  private static final String AUTO = "auto";
  private static final Pattern SIZE =
      Pattern.compile("(\\d+(?:\\.\\d+)?) *(?:([kmgt])(?:i?b)?|b)?");

  static Setting<Boolean> toggle(String name) {
    return new Setting<>(
        name,
        "true",
        "true or false",
        text -> {
          checkArgument(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
          return text.equalsIgnoreCase("true");
        });
  }

  static Setting<Integer> integer(String name, int byDefault, int max) {
    return integer(name, byDefault, 1, max);
  }

  static Setting<Integer> integer(String name, int byDefault, int min, int max) {
    return new Setting<>(
        name,
        Integer.toString(byDefault),
        "a whole number from " + min + " to " + max,
        text -> {
          int value = Integer.parseInt(text);
          checkArgument(value >= min && value <= max);
          return value;
        });
  }

  /** A positive number, or none for {@code auto}. */
  static Setting<Optional<Integer>> integerOrAuto(String name, int max) {
    Setting<Integer> number = integer(name, 1, max);
    return new Setting<>(
        name,
        AUTO,
        "auto, or " + number.allowed,
        text ->
            text.equalsIgnoreCase(AUTO)
                ? Optional.empty()
                : Optional.of(number.parser.apply(text)));
  }

  static Setting<Double> ratio(String name, double byDefault) {
    return new Setting<>(
        name,
        Double.toString(byDefault),
        "a number from 0 to 1",
        text -> {
          double value = new BigDecimal(text).doubleValue();
          checkArgument(value >= 0 && value <= 1);
          return value;
        });
  }

  /** A number of bytes, with the units of {@code -Xmx}. */
  static Setting<Long> size(String name, long auto, boolean mayBeZero) {
    return new Setting<>(
        name,
        AUTO,
        "auto, or a "
            + (mayBeZero ? "" : "positive ")
            + "size in bytes or with a unit, such as 512k, 64m or 2g",
        text -> {
          long bytes = text.equalsIgnoreCase(AUTO) ? auto : bytes(text.toLowerCase(Locale.ROOT));
          checkArgument(mayBeZero || bytes > 0);
          return bytes;
        });
  }

  /** A folder that exists, or {@code auto}, which is not checked until it is used. */
  static Setting<Path> directory(String name, Path auto) {
    return new Setting<>(
        name,
        AUTO,
        "auto, or the path of a folder that exists",
        text -> {
          if (text.equalsIgnoreCase(AUTO)) {
            return auto;
          }
          checkArgument(!text.isEmpty() && Files.isDirectory(Path.of(text)));
          return Path.of(text).toAbsolutePath();
        });
  }

  /** One of the constants of an enum, or none for {@code auto}. */
  static <E extends Enum<E>> Setting<Optional<E>> choice(String name, Class<E> type) {
    String names =
        Arrays.stream(type.getEnumConstants()).map(Enum::name).collect(Collectors.joining(", "));
    return new Setting<>(
        name,
        AUTO,
        "auto, or one of " + names.toLowerCase(Locale.ROOT),
        text ->
            text.equalsIgnoreCase(AUTO)
                ? Optional.empty()
                : Optional.of(Enum.valueOf(type, text.toUpperCase(Locale.ROOT).replace('-', '_'))));
  }

  /** Reads this setting from values by name, in any case. */
  T from(Map<String, String> values) {
    String text = values.getOrDefault(name, byDefault);
    try {
      return parser.apply(text.strip());
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new IllegalArgumentException(
          "Bad value '" + text + "' for " + name + ". Allowed: " + allowed, e);
    }
  }

  private static long bytes(String text) {
    Matcher size = SIZE.matcher(text);
    checkArgument(size.matches());
    int shift = size.group(2) == null ? 0 : 10 * (1 + "kmgt".indexOf(size.group(2)));
    return new BigDecimal(size.group(1))
        .multiply(BigDecimal.valueOf(1L << shift))
        .toBigInteger()
        .longValueExact();
  }
}
