package io.npukit.operator.agent;

import io.npukit.command.flags.Flag;
import io.npukit.command.flags.Invocation;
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
    Invocation invocation =
        Invocation.parse(
            "npu-operator check",
            "Asks the driver at "
                + Names.DRIVER_LINK
                + " for its version, and each chip for an answer.",
            List.of(SharedFlags.HOST_ROOT, DRIVER, SharedFlags.OUTPUT, SharedFlags.TRUST_OWNER),
            args);
    Path root = SharedFlags.hostRoot(invocation.values());
    OptionalInt owner = SharedFlags.trustedOwner(invocation.values());
    Optional<Path> output = invocation.values().givenPath(SharedFlags.OUTPUT);
    invocation.refuseProblems();
    try {
      Checked checked = new Checked("", 0, "");
      if (invocation.values().bool(DRIVER)) {
        checked = DriverQuestion.ask(new HostTree(root), owner);
        System.out.println(); // The library may have left a line open.
      }
      SharedFlags.answer(checked, output);
    } catch (IOException | InterruptedException e) {
      invocation.fail(e);
    }
    // An orderly exit would run the library's own handlers, which can hang.
    Runtime.getRuntime().halt(0);
  }
}
