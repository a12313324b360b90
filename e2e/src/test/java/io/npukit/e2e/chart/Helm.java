package io.npukit.e2e.chart;

import io.npukit.e2e.Checkout;
import io.npukit.e2e.Programs;
import io.npukit.testkit.cluster.ClusterPrograms;
import io.npukit.testkit.cluster.CommandResult;
import io.npukit.testkit.cluster.ControlPlane;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The real Helm, on our chart. It reads none of the user's settings.
 *
 * @param home a folder for its files and ours
 * @param kubeconfig the only cluster that it may reach
 */
public record Helm(Path home, Path kubeconfig) {
  static final Path CHART = Checkout.ROOT.resolve("deploy/helm/npukit");

  public static Helm on(ControlPlane plane, Path home) {
    return new Helm(home, plane.kubeconfig());
  }

  static Helm withoutCluster(Path home) {
    return new Helm(home, home.resolve("no-kubeconfig"));
  }

  /** Installs or upgrades the release {@code npukit}, with these values in YAML. */
  public void install(String namespace, String values) {
    withValues(
            values,
            "upgrade",
            "--install",
            "npukit",
            CHART.toString(),
            "--create-namespace",
            "--namespace=" + namespace)
        .outputOrThrow();
  }

  /** Removes the release, if there is one. */
  public void uninstall(String namespace) {
    run(List.of("uninstall", "npukit", "--ignore-not-found", "--namespace=" + namespace))
        .outputOrThrow();
  }

  /** Returns what {@link #install} would create on that release of Kubernetes, but for hooks. */
  public String objectsFor(String kubernetes, String namespace, String values) {
    return withValues(
            values,
            "template",
            "npukit",
            CHART.toString(),
            "--no-hooks",
            "--kube-version=" + kubernetes,
            "--namespace=" + namespace)
        .outputOrThrow();
  }

  /** Returns the objects of the release. */
  String installed(String namespace) {
    return run(List.of("get", "manifest", "npukit", "--namespace=" + namespace)).outputOrThrow();
  }

  CommandResult template(String values) {
    return withValues(values, "template", "npukit", CHART.toString(), "--namespace=kube-system");
  }

  Manifest render(String values) {
    return new Manifest(template(values).outputOrThrow());
  }

  CommandResult withValues(String values, String... arguments) {
    try {
      Path file = Files.writeString(Files.createTempFile(home, "values", ".yaml"), values);
      List<String> all = new ArrayList<>(List.of(arguments));
      all.add("--values=" + file);
      return run(all);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private CommandResult run(List<String> arguments) {
    List<String> command =
        new ArrayList<>(List.of("env", "-i", "HOME=" + home, "KUBECONFIG=" + kubeconfig));
    command.add(ClusterPrograms.fromEnvironment().find("helm").toString());
    command.addAll(arguments);
    return Programs.run(command, Map.of());
  }
}
