package dev.sieve.runtime.scan.parquet.page;

import static org.apache.calcite.avatica.util.DateTimeUtils.MILLIS_PER_DAY;

import dev.sieve.runtime.scan.types.DataType;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.Map;
import java.util.TimeZone;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Type;

/**
 * Which columns of a file count the days before 15 October 1582 by the Julian calendar. Spark did
 * that before version 3, and still does in its legacy mode. Read as they are, its 0001-01-01 would
 * be two days early.
 *
 * @param annotated the dates, and the timestamps that are adjusted to UTC
 */
public record JulianDates(boolean annotated, boolean int96) {
  private static final long REFORM = LocalDate.of(1582, 10, 15).toEpochDay();

  public static JulianDates of(FileMetaData file) {
    Map<String, String> keys = new HashMap<>();
    if (file.key_value_metadata != null) {
      file.key_value_metadata.forEach(pair -> keys.put(pair.key, String.valueOf(pair.value)));
    }
    // The early releases did not name themselves, but they had an early Parquet library.
    boolean early =
        keys.containsKey("org.apache.spark.sql.parquet.row.metadata")
            && String.valueOf(file.created_by).matches("parquet-mr version 1\\.(\\d|10)\\..*");
    String version = keys.getOrDefault("org.apache.spark.version", early ? "2." : "");
    boolean old = version.startsWith("2.");
    return new JulianDates(
        old || keys.containsKey("org.apache.spark.legacyDateTime"),
        old || version.startsWith("3.0.") || keys.containsKey("org.apache.spark.legacyINT96"));
  }

  public boolean appliesTo(Type physical, DataType type) {
    return physical == Type.INT96
        ? int96
        : annotated && (type.kind() == DataType.Kind.DATE || type.kind() == DataType.Kind.INSTANT);
  }

  /** The count since 1970 that has the same year, month and day in SQL's calendar. */
  static long rebase(long count, long perDay) {
    long day = Math.floorDiv(count, perDay);
    if (day >= REFORM) {
      return count;
    }
    Calendar julian = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
    julian.setTimeInMillis(day * MILLIS_PER_DAY);
    int year = julian.get(Calendar.YEAR);
    LocalDate month =
        LocalDate.of(
            julian.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            julian.get(Calendar.MONTH) + 1,
            1);
    return count + (month.toEpochDay() + julian.get(Calendar.DAY_OF_MONTH) - 1 - day) * perDay;
  }
}
