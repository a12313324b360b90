package io.npukit.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.npukit.testkit.cluster.ControlPlane;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ControlPlaneIT {
  private static ControlPlane plane;

  @BeforeAll
  static void start() {
    plane =
        ControlPlane.startAudited(
            """
            apiVersion: audit.k8s.io/v1
            kind: Policy
            rules:
            - level: Metadata
              resources: [{resources: [configmaps]}]
            """);
  }

  @AfterAll
  static void stop() {
    if (plane != null) {
      plane.close();
    }
  }

  @Test
  void recordsRequestsInTheAuditLog() {
    plane.kubectl("create", "configmap", "audited");

    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> assertThat(plane.auditLog()).content().contains("\"name\":\"audited\""));
  }

  @Test
  void aFailedKubectlCallCarriesTheServersMessage() {
    assertThatThrownBy(() -> plane.kubectl("get", "pod", "absent"))
        .hasMessageContaining("pods \"absent\" not found");
  }

  @Test
  void theApiServerNeverDialsANode() throws IOException {
    try (ServerSocket kubelet = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      plane.apply(
          """
          apiVersion: v1
          kind: Node
          metadata: {name: nearby}
          status:
            addresses: [{type: InternalIP, address: 127.0.0.1}]
            daemonEndpoints: {kubeletEndpoint: {Port: %d}}
          ---
          apiVersion: v1
          kind: Pod
          metadata: {name: talkative}
          spec:
            nodeName: nearby
            containers: [{name: main, image: none}]
          """
              .formatted(kubelet.getLocalPort()));

      assertThatThrownBy(() -> plane.kubectl("logs", "talkative"))
          .hasMessageContaining("nodes-and-services-are-unreachable");
      kubelet.setSoTimeout(1);
      assertThatThrownBy(kubelet::accept).isInstanceOf(SocketTimeoutException.class);
    }
  }
}
