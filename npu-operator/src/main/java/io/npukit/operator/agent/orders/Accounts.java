package io.npukit.operator.agent.orders;

import io.npukit.operator.agent.packages.BlockedException;
import io.npukit.operator.host.Host;
import io.npukit.operator.host.Ran;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The user and group that the installer insists on. */
final class Accounts {
  private static final Duration DEADLINE = Duration.ofMinutes(1);

  /** What the vendor's container images expect. */
  private static final String USUAL_ID = "1000";

  private static final int ID_TAKEN = 4;
  private static final int NAME_TAKEN = 9;

  private Accounts() {}

  /** Returns the programs that {@link #create} would run. */
  static List<String> tools(Host host, InstallPlan plan) throws IOException {
    List<String> tools = new ArrayList<>();
    if (lacks(host, "/etc/group", plan.group())) {
      tools.add("groupadd");
    }
    if (lacks(host, "/etc/passwd", plan.user())) {
      tools.add("useradd");
    }
    return tools;
  }

  /** Makes those that are absent. */
  static void create(Host host, InstallPlan plan) throws IOException {
    List<String> needed = tools(host, plan);
    if (needed.contains("groupadd")) {
      add(host, "groupadd", "-g", List.of(plan.group()));
    }
    if (needed.contains("useradd")) {
      add(host, "useradd", "-u", List.of("-g", plan.group(), "-m", "-s", "/bin/bash", plan.user()));
    }
  }

  private static void add(Host host, String tool, String idFlag, List<String> arguments)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(tool, idFlag, USUAL_ID));
    command.addAll(arguments);
    Ran ran = host.run(DEADLINE, command, Map.of());
    if (ran.status() == ID_TAKEN) {
      command.subList(1, 3).clear();
      ran = host.run(DEADLINE, command, Map.of());
    }
    // A directory service may know a name that the files do not.
    if (!ran.succeeded() && ran.status() != NAME_TAKEN) {
      throw new BlockedException(
          "CannotAddUser",
          "%s failed (%s). Create the driver's user and group on the host."
              .formatted(String.join(" ", command), ran.lastWords()));
    }
  }

  private static boolean lacks(Host host, String file, String name) throws IOException {
    return host.files()
        .text(file)
        .orElse("")
        .lines()
        .noneMatch(line -> line.startsWith(name + ":"));
  }
}
