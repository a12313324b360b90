package io.npukit.cli.doctor;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Runs checks side by side, so that one which fails or hangs costs the others nothing. */
final class Examination {
  interface Check {
    void run(Findings out) throws IOException, ExecutionException, InterruptedException;
  }

  private Examination() {}

  /** Returns the checks by name, in the order of the report. */
  static Map<String, Check> checks(
      Patient patient, Future<PluginFacts> plugin, Future<DriverFacts> driver) {
    Map<String, Check> checks = new LinkedHashMap<>();
    checks.put("command-line", out -> CommandLineCheck.run(patient, out));
    checks.put("installation", out -> InstallCheck.run(patient, driver.get(), out));
    checks.put("library", out -> DriverCheck.library(patient, driver.get(), out));
    checks.put("driver", out -> DriverCheck.driver(patient, driver.get(), out));
    checks.put("device-nodes", out -> DeviceNodesCheck.run(patient, driver.get(), out));
    checks.put("kubelet", out -> KubeletCheck.run(patient, out));
    checks.put("runtime", out -> RuntimeCheck.run(patient, driver.get(), plugin.get(), out));
    checks.put("key-store", out -> KeyStoreCheck.run(patient, out));
    checks.put("api", out -> ApiCheck.run(patient, out));
    checks.put("other-plugins", out -> OtherPluginsCheck.run(patient, plugin.get(), out));
    checks.put("plugin", out -> PluginCheck.run(patient, plugin.get(), out));
    return checks;
  }

  static List<Finding> run(Map<String, Check> checks, Duration patience)
      throws InterruptedException {
    long end = System.nanoTime() + patience.toNanos();
    Map<Findings, Future<Findings>> running = new LinkedHashMap<>();
    checks.forEach(
        (name, check) -> {
          Findings out = new Findings(name);
          running.put(
              out,
              Background.start(
                  name,
                  () -> {
                    check.run(out);
                    return out;
                  }));
        });
    List<Finding> all = new ArrayList<>();
    for (Map.Entry<Findings, Future<Findings>> check : running.entrySet()) {
      Findings out = check.getKey();
      try {
        check.getValue().get(end - System.nanoTime(), NANOSECONDS);
      } catch (TimeoutException e) {
        out.problem(
            "The check did not end within " + patience.toSeconds() + " s.",
            "Look for a hung mount or server, or give a longer --timeout.");
      } catch (ExecutionException e) {
        failed(e, out);
      }
      all.addAll(out.list());
    }
    return all;
  }

  private static void failed(Throwable failure, Findings out) {
    if (failure instanceof ExecutionException && failure.getCause() != null) {
      failed(failure.getCause(), out);
    } else if (failure instanceof IOException io) {
      out.problem(
          "The check could not go on: " + HostFiles.explain(io),
          "Run the doctor as root, and look at that file.");
    } else {
      // An unforeseen message could quote a file with passwords.
      out.problem(
          "The check failed with "
              + failure.getClass().getName()
              + Stream.of(failure.getStackTrace()).findFirst().map(at -> " at " + at).orElse("")
              + ".",
          "Report this as a bug of npukit.");
    }
  }
}
