package io.npukit.testkit.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/** The control plane's command lines. The files that they name are in its workspace. */
record ControlPlaneCommands(ClusterPrograms programs, int apiPort, int etcdPort, int peerPort) {
  /** Sends what the API server would dial on a node, pod or Service to a socket that is absent. */
  static final String EGRESS_CONFIGURATION =
      """
      apiVersion: apiserver.k8s.io/v1beta1
      kind: EgressSelectorConfiguration
      egressSelections:
      - name: cluster
        connection:
          proxyProtocol: HTTPConnect
          transport:
            uds:
              udsName: nodes-and-services-are-unreachable
      """;

  static ControlPlaneCommands onFreePorts(ClusterPrograms programs) {
    try (ServerSocket api = freePort();
        ServerSocket etcd = freePort();
        ServerSocket peer = freePort()) {
      return new ControlPlaneCommands(
          programs, api.getLocalPort(), etcd.getLocalPort(), peer.getLocalPort());
    } catch (IOException e) {
      throw new ClusterException("Cannot find free ports on loopback: " + e, e);
    }
  }

  List<String> etcd() {
    return List.of(
        programs.find("etcd").toString(),
        "--data-dir=etcd",
        "--listen-client-urls=http://127.0.0.1:" + etcdPort,
        "--advertise-client-urls=http://127.0.0.1:" + etcdPort,
        "--listen-peer-urls=http://127.0.0.1:" + peerPort,
        "--initial-advertise-peer-urls=http://127.0.0.1:" + peerPort,
        "--initial-cluster=default=http://127.0.0.1:" + peerPort);
  }

  List<String> apiServer(boolean audited) {
    List<String> command =
        new ArrayList<>(
            List.of(
                programs.find("kube-apiserver").toString(),
                "--etcd-servers=http://127.0.0.1:" + etcdPort,
                "--cert-dir=certificates",
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--secure-port=" + apiPort,
                "--endpoint-reconciler-type=none",
                "--egress-selector-config-file=egress.yaml",
                "--client-ca-file=client-ca.crt",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                "--allow-privileged",
                "--service-account-key-file=signing.key",
                "--service-account-signing-key-file=signing.key",
                "--service-account-issuer=https://localhost",
                "--service-cluster-ip-range=10.96.0.0/16"));
    if (audited) {
      command.add("--audit-policy-file=audit-policy.yaml");
      command.add("--audit-log-path=audit.jsonl");
    }
    return command;
  }

  List<String> scheduler(int minorVersion) {
    return controller("kube-scheduler", minorVersion);
  }

  List<String> controllerManager(int minorVersion) {
    return controller(
        "kube-controller-manager",
        minorVersion,
        "--service-account-private-key-file=signing.key",
        "--root-ca-file=certificates/apiserver.crt",
        // Its default is a folder under /usr, which it would create.
        "--flex-volume-plugin-dir=volume-plugins",
        // An emulated node on a busy machine can be late with its heartbeat.
        "--node-monitor-grace-period=5m");
  }

  /** Returns the command of a client of the API server that listens on no port itself. */
  private List<String> controller(String name, int minorVersion, String... options) {
    List<String> command = new ArrayList<>(List.of(programs.find(name).toString()));
    command.addAll(List.of("--kubeconfig=kubeconfig", "--leader-elect=false", "--secure-port=0"));
    if (minorVersion < 24) {
      // Old releases would serve plain HTTP on a fixed port of every address.
      command.add("--port=0");
    }
    command.addAll(List.of(options));
    return command;
  }

  private static ServerSocket freePort() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
  }
}
