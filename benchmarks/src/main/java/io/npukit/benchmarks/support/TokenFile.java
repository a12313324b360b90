package io.npukit.benchmarks.support;

import io.npukit.testkit.cluster.ControlPlane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A KubeConfig for a measured program. */
public final class TokenFile {
  private static final String KUBECONFIG =
      """
      apiVersion: v1
      kind: Config
      current-context: node
      clusters: [{name: node, cluster: {server: "%s", certificate-authority: "%s"}}]
      users: [{name: node, user: {token: "%s"}}]
      contexts: [{name: node, context: {cluster: node, user: node}}]
      """;

  private TokenFile() {}

  /** Writes one into a folder, for its owner's eyes alone, and returns it. */
  public static Path write(Path folder, ControlPlane plane, String token) throws IOException {
    return Files.writeString(
        Files.createTempFile(folder, "kubeconfig", ""),
        KUBECONFIG.formatted(plane.server(), plane.certificateAuthority(), token));
  }
}
