package dev.sieve.cli;

import dev.sieve.cli.engine.Causes;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point that {@code sql-tests/sieve} starts. */
@Command(
    name = "sieve",
    description = "Tries Sieve on TPC-H or on your own data.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {CompareCommand.class, ShellCommand.class, BenchCommand.class},
    footerHeading = SieveCommand.ENVIRONMENT_HEADING,
    footer = SieveCommand.ENVIRONMENT)
public final class SieveCommand {
  static final String ENVIRONMENT_HEADING = "%nEnvironment:%n";
  static final String ENVIRONMENT =
      "  SIEVE_CLASSPATH   Jars of your own adapters and JDBC drivers, such as 'lib/*'%n"
          + "  SIEVE_JAVA_OPTS   JVM flags, such as -Xmx8g";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private SieveCommand() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    return new CommandLine(new SieveCommand())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((e, args) -> misuse(e))
        .setExecutionExceptionHandler((e, command, parsed) -> refuse(command, Causes.describe(e)));
  }

  private static int misuse(ParameterException e) {
    CommandLine command = e.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    return refuse(command, "%s%nTry '%s --help'.".formatted(e.getMessage(), name));
  }

  private static int refuse(CommandLine command, String message) {
    command.getErr().println("sieve: " + message);
    return ExitCode.USAGE;
  }
}
