package io.npukit.operator.agent.orders;

import io.npukit.operator.agent.packages.BlockedException;
import io.npukit.operator.api.NpuPool.RebootMethod;
import io.npukit.operator.host.Host;
import io.npukit.operator.host.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends the host's present boot. */
record Reboot(Host host, RebootMethod method) {
  private static final Logger LOG = LoggerFactory.getLogger(Reboot.class);
  private static final String TRIGGER = "/proc/sysrq-trigger";
  private static final Duration DEADLINE = Duration.ofMinutes(2);

  /** The shutdown ends a program with a signal, which shows as a status above this. */
  private static final int SIGNALLED = 128;

  /** Checks that the host has the means, and does nothing. */
  void check() throws IOException {
    if (method == RebootMethod.SYSRQ && !host.files().exists(TRIGGER)) {
      throw new BlockedException(
          "CannotReboot", "The host has no " + TRIGGER + ". Use the rebootMethod Orderly.");
    } else if (method == RebootMethod.ORDERLY && !host.has("systemctl") && !host.has("reboot")) {
      throw new BlockedException(
          "CannotReboot", "The host has neither systemctl nor reboot. Use the rebootMethod SysRq.");
    }
  }

  /** Returns why the host has refused; empty if it may be on its way down. */
  Optional<String> start() {
    if (method == RebootMethod.SYSRQ) {
      return bySysRq();
    }
    try {
      Ran ran =
          host.has("systemctl")
              ? host.run(DEADLINE, "systemctl", "reboot")
              : host.run(DEADLINE, "reboot");
      return ran.succeeded() || ran.status() > SIGNALLED
          ? Optional.empty()
          : Optional.of(ran.lastWords());
    } catch (IOException e) {
      LOG.warn("The host may not be rebooting", e);
      return Optional.empty();
    }
  }

  private Optional<String> bySysRq() {
    try {
      if (host.has("sync")) {
        host.run(DEADLINE, "sync");
      } else {
        press("s");
        // The kernel syncs in the background, and tells only its log when it is done.
        Thread.sleep(10_000);
      }
    } catch (IOException e) {
      // This method is for hosts that hang, so one that hangs here is rebooted all the same.
      LOG.warn("Cannot sync the disks", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.of("the agent was stopped");
    }
    try {
      press("b");
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(e.toString());
    }
  }

  private void press(String key) throws IOException {
    Files.writeString(host.files().resolve(TRIGGER), key, StandardOpenOption.WRITE);
  }
}
