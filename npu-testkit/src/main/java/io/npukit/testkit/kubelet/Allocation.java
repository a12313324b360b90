package io.npukit.testkit.kubelet;

import java.util.List;
import java.util.Map;

/**
 * The devices of one container, and the plugin's {@code Allocate} answer for them.
 *
 * @param deviceIds in the order in which they were sent
 */
public record Allocation(
    List<String> deviceIds,
    Map<String, String> env,
    List<DeviceNode> deviceNodes,
    List<Mount> mounts,
    Map<String, String> annotations,
    List<String> cdiDevices) {
  public Allocation {
    deviceIds = List.copyOf(deviceIds);
    env = Map.copyOf(env);
    deviceNodes = List.copyOf(deviceNodes);
    mounts = List.copyOf(mounts);
    annotations = Map.copyOf(annotations);
    cdiDevices = List.copyOf(cdiDevices);
  }

  /** Returns an answer that sets variables and nothing else. */
  public static Allocation ofEnv(List<String> deviceIds, Map<String, String> env) {
    return new Allocation(deviceIds, env, List.of(), List.of(), Map.of(), List.of());
  }

  /** A device file for the container. */
  public record DeviceNode(String containerPath, String hostPath, String permissions) {}

  /** A bind mount for the container. */
  public record Mount(String containerPath, String hostPath, boolean readOnly) {}
}
