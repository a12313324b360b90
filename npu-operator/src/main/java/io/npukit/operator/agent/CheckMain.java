package io.npukit.operator.agent;

import io.npukit.command.flags.Flag;
import io.npukit.operator.agent.probe.DriverQuestion;
import io.npukit.operator.api.Checked;
import io.npukit.operator.api.Names;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The {@code npu-operator check} command. */
public final class CheckMain {
  private static final Flag DRIVER =
      Flag.bool(
          "driver", true, "Ask the driver. Without that, the answer only shows that this runs");

  private CheckMain() {}

  /** Writes one {@link Checked}, and then exits with 0 whatever it says. */
  public static void main(String[] args) {
    CommandLine line =
        CommandLine.parse(
            "check",
            "Asks the driver at "
                + Names.DRIVER_LINK
                + " for its version, and each chip for an answer.",
            List.of(CommandLine.HOST_ROOT, DRIVER, CommandLine.OUTPUT, CommandLine.TRUST_OWNER),
            args);
    Path root = line.hostRoot();
    OptionalInt owner = line.trustedOwner();
    Optional<Path> output = line.values().givenPath(CommandLine.OUTPUT);
    line.refuseProblems();
    try {
      Checked checked = new Checked("", 0, "");
      if (line.values().bool(DRIVER)) {
        checked = DriverQuestion.ask(new HostTree(root), owner);
        System.out.println(); // The library may have left a line open.
      }
      CommandLine.answer(checked, output);
    } catch (IOException | InterruptedException e) {
      line.fail(e);
    }
    // An orderly exit would run the library's own handlers, which can hang.
    Runtime.getRuntime().halt(0);
  }
}
