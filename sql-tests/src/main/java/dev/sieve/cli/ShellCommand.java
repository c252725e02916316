package dev.sieve.cli;

import dev.sieve.cli.engine.Database;
import java.io.IOException;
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
      "Opens sqlline on Sieve, over TPC-H, a model or a folder of Arrow files.",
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
      description = "A folder of Arrow files, in place of TPC-H. Each file is a table.")
  private @Nullable Path folder;

  @Override
  public Integer call() throws IOException, SQLException {
    Properties properties = folder == null ? data.modelOrTpch() : data.ownArrowFolder(folder);
    // Left to itself, sqlline prints a stack trace for a bad model, and goes on unconnected.
    Database.sieve(properties).connect().close();

    List<String> args = new ArrayList<>();
    args.addAll(List.of("-u", "jdbc:sieve:" + ConnectStringParser.getParamString(properties)));
    args.addAll(List.of("-n", "", "-p", "", "--isolation=TRANSACTION_NONE"));
    boolean terminal = System.console() != null;
    if (terminal) {
      args.add("--prompt=sieve> ");
    } else {
      // Without a terminal, JLine warns, and sqlline cuts every row to a width of 0.
      System.setProperty("org.jline.terminal.dumb", "true");
      args.addAll(List.of("--maxWidth=" + Integer.MAX_VALUE, "--silent=true", "--prompt=\n"));
    }
    Shell shell = new Shell();
    SqlLine.Status status = shell.begin(args.toArray(String[]::new), null, terminal);
    return status == SqlLine.Status.OK && (terminal || !shell.failed) ? 0 : 1;
  }

  /** Remembers whether a statement has failed. */
  private static final class Shell extends SqlLine {
    private boolean failed;

    @Override
    public void handleException(Throwable e) {
      failed = true;
      super.handleException(e);
    }
  }
}
