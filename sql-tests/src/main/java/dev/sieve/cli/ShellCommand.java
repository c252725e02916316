package dev.sieve.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.sieve.cli.engine.Database;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.apache.calcite.avatica.ConnectStringParser;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import sqlline.SqlLine;

/** {@code sieve shell}. */
@Command(
    name = "shell",
    description = {
      "Opens sqlline on Sieve, over TPC-H, a model or a folder of Parquet or Arrow files.",
      "It also reads statements from a pipe, and then exits with 1 if any failed."
    },
    sortOptions = false,
    footerHeading = SieveCommand.ENVIRONMENT_HEADING,
    footer = SieveCommand.ENVIRONMENT)
final class ShellCommand implements Callable<Integer> {
  @Mixin private DataOptions data = new DataOptions();

  @Parameters(
      paramLabel = "FOLDER",
      arity = "0..1",
      description = "A folder of Parquet or Arrow files, in place of TPC-H.")
  private @Nullable Path folder;

  @Override
  public Integer call() throws IOException, SQLException {
    PrintWriter notes = new PrintWriter(System.err, true, Charset.defaultCharset());
    Properties properties =
        folder == null ? data.modelOrRows(notes) : data.ownFolder(folder, notes);
    // Left to itself, sqlline prints a stack trace for a bad model, and goes on unconnected.
    Database.sieve(properties).connect().close();

    List<String> args = new ArrayList<>();
    args.addAll(List.of("-u", "jdbc:sieve:" + ConnectStringParser.getParamString(properties)));
    args.addAll(List.of("-n", "", "-p", "", "--isolation=TRANSACTION_NONE"));
    // A plan is one long value, which sqlline would cut to the width of the terminal.
    args.addAll(List.of("--maxWidth=" + Integer.MAX_VALUE, "--nullValue=NULL"));
    @SuppressWarnings("SystemConsoleNull") // the launcher picks a console that is null on a pipe
    boolean terminal = System.console() != null;
    args.addAll(terminal ? List.of("--prompt=sieve> ") : scriptOptions());
    SqlLine shell = new Shell(terminal);
    SqlLine.Status status = shell.begin(args.toArray(String[]::new), null, terminal);
    return status == SqlLine.Status.OK ? 0 : 1;
  }

  /**
   * Hands a pipe's text to sqlline as a script. Reading the pipe itself, sqlline would print
   * prompts, and silently drop a last statement with no semicolon.
   */
  private static List<String> scriptOptions() throws IOException {
    Path script = Files.createTempFile("sieve", ".sql");
    script.toFile().deleteOnExit();
    byte[] bytes = System.in.readAllBytes();
    checkArgument(Utf8.isWellFormed(bytes), "the input is not UTF-8");
    Files.writeString(script, new String(bytes, UTF_8).replaceFirst("^\\uFEFF", ""));
    System.setProperty("org.jline.terminal.dumb", "true");
    return List.of("--run=" + script, "--force=true", "--silent=true");
  }
}
