package io.npukit.kubelet;

import java.util.List;
import java.util.Map;

/**
 * What a container needs to use its devices.
 *
 * <p>The kubelet records it and applies it again at each restart of the container, even after a
 * reboot, so all that it names must exist again by then.
 *
 * @param env environment variables; the pod's own override them
 * @param deviceNodes device files
 * @param mounts bind mounts
 * @param annotations for the container runtime; they do not appear on the Pod object
 * @param cdiDevices names from {@link CdiSpec#qualifiedName}. By default, kubelets before 1.29
 *     ignore them, see {@link CdiSpec#annotation}
 */
public record ContainerGrant(
    Map<String, String> env,
    List<DeviceNode> deviceNodes,
    List<Mount> mounts,
    Map<String, String> annotations,
    List<String> cdiDevices) {
  public ContainerGrant {
    env = Checks.environment(env);
    deviceNodes = List.copyOf(deviceNodes);
    mounts = List.copyOf(mounts);
    annotations = Checks.orderedCopy(annotations);
    cdiDevices = List.copyOf(cdiDevices);
  }
}
